"""Agents, and the ways that people write them down. None of this uses the readers."""

import csv
import io
import json
import random
from collections import defaultdict
from functools import cache

import direct
import numpy as np

from explain import AmbiguousPolicy, as_policy, positions

SWAP = str.maketrans("XO", "OX")


def mover(board):
    return "X" if board.count("X") == board.count("O") else "O"


def free(board):
    return [cell for cell in range(9) if board[cell] == "."]


def after(board, cell, mark=None):
    return board[:cell] + (mark or mover(board)) + board[cell + 1 :]


def is_won(board):
    lines = board[:3], board[3:6], board[6:], board[::3], board[1::3], board[2::3], board[::4]
    return bool({"XXX", "OOO"} & {*lines, board[2:7:2]})


@cache
def worth(board):
    """To the player who has just moved, in perfect play, with a discount."""
    if is_won(board):
        return 1.0
    return -0.9 * max((worth(after(board, cell)) for cell in free(board)), default=0.0) + 0.0


@cache
def perfect(seat="either"):
    """{board: {cell: Q}}"""
    return {
        board: {cell: round(worth(after(board, cell)), 6) for cell in free(board)}
        for board in positions(seat)
    }


def learnt(games, seed=0, mark=None, first="X"):
    """Q-learning as in a first course: {(board, mover): {cell: Q}}, for moves that were tried.

    With `mark` it plays that side against Random, and otherwise both. `first` lists who may begin.
    """
    luck, table = random.Random(seed), defaultdict(dict)
    for _ in range(games):
        board, turn, steps = "." * 9, luck.choice(first), []
        while "." in board and not is_won(board):
            cell = luck.choice(free(board))
            if mark in (None, turn):
                q = table[board, turn]
                if luck.random() > 0.3:
                    cell = max(free(board), key=lambda c, q=q: (q.get(c, 0), luck.random()))
                steps.append((q, cell, turn, free(board)))
            board, turn = after(board, cell, turn), turn.translate(SWAP)
        targets = {turn: -1.0 * is_won(board), turn.translate(SWAP): 1.0 * is_won(board)}
        for q, cell, player, cells in reversed(steps):
            q[cell] = q.get(cell, 0) + 0.3 * (targets[player] - q.get(cell, 0))
            targets[player] = 0.9 * max(q.get(c, 0) for c in cells)
    return dict(table)


def answered(source, *words):
    """Opens a file or a dict with these answers, where it asks for them, or the commonest."""
    try:
        return as_policy(source)
    except AmbiguousPolicy as doubt:
        wanted = [*words, "split-ties", "not-symmetric"]
        chosen = [
            next((w for w in wanted if w in q.answers), next(iter(q.answers)))
            for q in doubt.questions
        ]
        return as_policy(source, numbers=",".join(chosen))


def greedy(table):
    """(4520, 9): the best moves of {board: {cell: Q}}, where what is left out is worth 0."""
    chances = np.zeros((len(positions()), 9))
    for row, board in enumerate(positions()):
        q = {cell: table.get(board, {}).get(cell, 0) for cell in free(board)}
        best = [cell for cell in q if q[cell] == max(q.values())]
        chances[row, best] = 1 / len(best)
    return chances


def chances_of(policy):
    return policy.table(np.arange(len(positions())))[: len(positions())]


def declines_wins(view):
    """Minimax, except that it never takes a win in one if it has another move."""
    weights = np.array(direct.minimax(view), dtype=float)
    board = "".join(".XO"[cell] for cell in view)
    others = [cell for cell in free(board) if not is_won(after(board, cell, "X"))]
    if others and not weights[others].any():
        weights[:] = 0
        weights[max(others, key=lambda cell: is_won(after(board, cell, "O")))] = 1
    return weights


def spelt(board, symbols):
    """A list of `symbols`, which are for empty, X and O."""
    return [symbols[".XO".index(mark)] for mark in board]


def spaced(board):
    return board.replace(".", " ")


def rows_of(cells):
    return [cells[:3], cells[3:6], cells[6:]]


def nine(q, taken=0):
    return [q.get(cell, taken) for cell in range(9)]


def as_csv(header, rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([*([header] if header else []), *rows])
    return text.getvalue()


def triples(table):
    return [(board, cell, value) for board, q in table.items() for cell, value in q.items()]


def nested(board_key, cell_key=str):
    return lambda table: {
        board_key(board): {cell_key(cell): value for cell, value in q.items()}
        for board, q in table.items()
    }


def listed(board_key, taken=0):
    return lambda table: {
        board_key(board): nine(dict.fromkeys(free(board), 0) | q, taken)
        for board, q in table.items()
    }


def reordered(cells, taken):
    return lambda table: {
        board: [row[cell] for cell in cells] for board, row in listed(str, taken)(table).items()
    }


def flat(key):
    return lambda table: {key(board, cell): value for board, cell, value in triples(table)}


def array(board, symbols=(0, 1, 2), dtype=float):
    return np.array(spelt(board, symbols), dtype=dtype)


def relative(board):
    return spelt(board, (0, 1, -1) if mover(board) == "X" else (0, -1, 1))


def menace(table):
    return {
        "".join(str(at + 1) if mark == "." else mark for at, mark in enumerate(board)): {
            str(cell + 1): q.get(cell, board[cell].strip(".") or None) for cell in range(9)
        }
        for board, q in table.items()
    }


def pair(cell):
    return divmod(cell, 3)


JSON_SHAPES = {
    "spaces": nested(spaced),
    "dashes, finished boards": lambda table: (
        {"XXXOO----": {"5": 0.5}, "XOXXOOOXX": {}} | nested(lambda b: b.replace(".", "-"))(table)
    ),
    "cells from 1": nested(str, lambda cell: str(cell + 1)),
    "cell names": nested(str, lambda cell: "abc"[cell % 3] + str(3 - cell // 3)),
    "a1 at the top": nested(str, lambda cell: "abc"[cell % 3] + str(cell // 3 + 1)),
    "letters for rows": nested(str, lambda cell: "ABC"[cell // 3] + str(cell % 3 + 1)),
    "lists by column": reordered([0, 3, 6, 1, 4, 7, 2, 5, 8], 0),
    "lists as on a keypad": reordered([6, 7, 8, 3, 4, 5, 0, 1, 2], float("-inf")),
    "keypad": nested(str, lambda cell: "789456123"[cell]),
    "column, row": nested(str, lambda cell: str(pair(cell)[::-1])),
    "numpy array": nested(lambda b: str(array(b)), lambda cell: str(pair(cell))),
    "numpy grid": listed(lambda b: str(array(b, (0, 1, -1)).reshape(3, 3))),
    "numpy scalars": listed(lambda b: str(tuple(array(b, (0, 1, -1), int)))),
    "None, taken cells": listed(lambda b: str(array(b, (None, 1, 2), object)), -10.0),
    "players 0 and 1": listed(lambda b: str(spelt(b, (-1, 0, 1))), None),
    "planes": nested(lambda b: str([1.0 * (cell == mark) for mark in ".OX" for cell in b])),
    "digits": listed(lambda b: "".join(spelt(b, "012"))),
    "digits and minus": listed(lambda b: "".join(spelt(b, ("0", "1", "-1")))),
    "mine and theirs": listed(lambda b: ",".join(map(str, relative(b)))),
    "E for empty": listed(lambda b: b.replace(".", "E")),
    "three lines": listed(lambda b: "\n".join(rows_of(b.lower()))),
    "commas": listed(lambda b: ",".join(spaced(b))),
    "list of letters": nested(lambda b: str(spelt(b, ("", "X", "O")))),
    "printed pair": flat(lambda b, cell: str((spaced(b), cell))),
    "printed tuples": flat(lambda b, cell: str((tuple(spaced(b)), pair(cell)))),
    "mover first": nested(lambda b: str((mover(b), tuple(spelt(b, (0, 1, -1)))))),
    "mover by number": listed(lambda b: str((tuple(spelt(b, (0, 1, 2))), " XO".index(mover(b))))),
    "mover and cell": flat(lambda b, cell: f"{spaced(b)}|{mover(b)}-{cell}"),
    "stuck cell": flat(lambda b, cell: f"{b.replace('.', '_')}_{cell}"),
    "list and cell": flat(lambda b, cell: f"{spelt(b, (0, 1, -1))}-{cell}"),
    "menace": menace,
    "wrapped": lambda table: {"alpha": 0.1, "agent": {"Q": nested(spaced)(table)}, "wins": [1, 2]},
    "by mover": lambda table: {
        mark: nested(str)({b: q for b, q in table.items() if mover(b) == mark}) for mark in "XO"
    },
    "records": lambda table: [{"state": b, "action": c, "value": v} for b, c, v in triples(table)],
    "other letters": nested(
        lambda b: "".join({".": str(at + 1), "X": "a", "O": "b"}[m] for at, m in enumerate(b)),
        lambda c: str(c + 1),
    ),
    "by cell, as pandas has it": lambda table: {
        str(cell): {spaced(b): q.get(cell) for b, q in table.items()} for cell in range(9)
    },
    "a long note": lambda table: (
        {"note": '[\\"' * 10_000, "history": {"100": 0.5}} | nested(str)(table)
    ),
    "rows": lambda table: [[spelt(b, (0, 1, 2)), c, v] for b, c, v in triples(table)],
}
CSV_SHAPES = {
    "cells from 1": lambda table: as_csv(
        ["state", "action", "q_value"],
        [(rows_of(spelt(b, (0, "X", "O"))), cell + 1, v) for b, cell, v in triples(table)],
    ),
    "zeros stripped": lambda table: as_csv(
        ["state", "action", "q"],
        [(int("".join(spelt(b, "012"))), cell, v) for b, cell, v in triples(table)],
    ),
    "a column for each cell": lambda table: as_csv(
        [*range(9), "action", "q"], [(*spelt(b, (0, 1, -1)), c, v) for b, c, v in triples(table)]
    ),
    "a column for each cell, bare": lambda table: as_csv(
        None, [(*spelt(b, ("", "X", "O")), c, v) for b, c, v in triples(table)], delimiter=";"
    ),
    "numpy's savetxt": lambda table: as_csv(
        None,
        [[f" {x:.18e}" for x in (*spelt(b, (0, 1, -1)), c, v)] for b, c, v in triples(table)],
    ),
    "bare": lambda table: as_csv(None, [(spaced(b), c, v) for b, c, v in triples(table)]),
    "German": lambda table: as_csv(
        ["Zustand", "Zug", "Wert"],
        [(b, cell, str(v).replace(".", ",")) for b, cell, v in triples(table)],
        delimiter=";",
    ),
    "more columns": lambda table: as_csv(
        ["", "Q", "col", "row", "player", "board", "visits"],
        [(n, v, c % 3, c // 3, mover(b), b, 7) for n, (b, c, v) in enumerate(triples(table))],
    ),
    "wide": lambda table: as_csv(
        ["state", *(f"q{cell}" for cell in range(9))],
        [(tuple(spelt(b, (0, 1, 2))), *nine(q, "")) for b, q in table.items()],
        delimiter="\t",
    ),
    "padded, with dashes": lambda table: "\n".join(
        ",".join([b, *(f"{number:>25}" for number in nine(q, "-"))]) for b, q in table.items()
    ),
    "between spaces": lambda table: as_csv(
        None, [(b.replace(".", "-"), *nine(q)) for b, q in table.items()], delimiter=" "
    ),
    "two grids": lambda table: as_csv(
        None, [(rows_of(spelt(b, (0, 1, 2))), rows_of(nine(q))) for b, q in table.items()]
    ),
    "wide, in any order": lambda table: as_csv(
        ["", *range(8, -1, -1)], [(b, *nine(q, "")[::-1]) for b, q in table.items()]
    ),
}
DICT_SHAPES = {
    "tuples": nested(lambda b: tuple(spaced(b)), int),
    "rows and pairs": flat(lambda b, c: (tuple(map(tuple, rows_of(spelt(b, (0, 1, 2))))), pair(c))),
    "numpy scalars": lambda table: {
        (tuple(array(b, (0, 1, -1))), np.int64(cell)): np.float64(value)
        for b, cell, value in triples(table)
    },
    "numpy letters": listed(lambda b: tuple(np.array(list(spaced(b))))),
    "bytes": lambda table: {
        array(b, (0, 1, -1)).tobytes(): np.reshape(nine(q), (3, 3)) for b, q in table.items()
    },
    "bytes and cell": flat(lambda b, cell: (array(b, dtype=np.int8).tobytes(), cell)),
    "bytes of letters": listed(lambda b: np.array(list(spaced(b))).tobytes()),
    "None": nested(lambda b: tuple(spelt(b, (None, "X", "O"))), pair),
    "lines and cell": flat(lambda b, cell: ("\n".join(rows_of(b)), cell)),
}
FILES = {f"{name}.json": lambda t, to=to: json.dumps(to(t)) for name, to in JSON_SHAPES.items()}
FILES |= {f"{name}.csv": shape for name, shape in CSV_SHAPES.items()}
