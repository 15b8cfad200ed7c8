"""Describes a move or a position from the rules alone: what a move does, never what was meant."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from explain import CELL_NAMES
from explain.report.names import listing
from explain.tictactoe.minimax import RESULTS, evaluation
from explain.tictactoe.rules import LINES, legal_moves, play, to_move

from ..state.model import OTHER

Line = tuple[int, int, int]
LINE_NAMES = dict(
    zip(
        LINES,
        ("top row", "middle row", "bottom row", "left column", "middle column", "right column")
        + ("diagonal",) * 2,
        strict=True,
    )
)
VERBS = {"loss": "loses", "draw": "draws", "win": "wins"}


class Blunder(NamedTuple):
    """A move that gave up a win or a draw which its player could have forced."""

    kind: str
    symbol: str
    """As in chess."""
    effect: str
    best: str
    """The result that was given up: "win" or "draw"."""
    better: str
    """The moves that would have kept it."""


@lru_cache(maxsize=32)  # Several sentences ask about the same board.
def threats(board: str, mark: str) -> dict[int, Line]:
    """The cells on which `mark` would complete a line."""
    return {
        cell: line
        for line in LINES
        for cell in line
        if board[cell] == "." and all(board[other] == mark for other in line if other != cell)
    }


def must_block(board: str) -> bool:
    """Whether the player to move faces a threat, and cannot win at once."""
    mark = to_move(board)
    return bool(threats(board, OTHER[mark])) and not threats(board, mark)


def describe_move(board: str, cell: int) -> str:
    """Such as "O played b1, blocking the bottom row"."""
    mark, after = to_move(board), play(board, cell)
    wins, dangers, made = threats(board, mark), threats(board, OTHER[mark]), threats(after, mark)
    if cell in wins:
        effect = f"winning with the {LINE_NAMES[wins[cell]]}"
    elif "." not in after:
        effect = "filling the board"
    elif wins:
        effect = f"passing up the win on {either(wins)}"
    elif cell in dangers:
        fork = " with a fork" if len(made) > 1 else ""
        effect = f"blocking the {LINE_NAMES[dangers[cell]]}{fork}"
    elif dangers:
        effect = f"leaving the {LINE_NAMES[next(iter(dangers.values()))]} open"
    elif len(made) > 1:
        effect = "a fork: two threats at once"
    elif made:
        effect = f"threatening the {LINE_NAMES[next(iter(made.values()))]}"
    else:
        effect = f"taking {'the centre' if cell == 4 else 'an edge' if cell % 2 else 'a corner'}"
    return f"{mark} played {CELL_NAMES[cell]}, {effect}"


def blunder(board: str, cell: int) -> Blunder | None:
    """What a move gave up, or None if it kept the result that its player could force."""
    best, good = _best_moves(board)
    if cell in good:
        return None
    if evaluation(board, cell) == "loss":
        return Blunder("losing move", "??", "lost the game", best, either(good))
    return Blunder("missed win", "?", "missed a win", best, either(good))


def verdict(board: str, cell: int) -> str:
    """A sentence if the move was a blunder. Otherwise ""."""
    found = blunder(board, cell)
    return f"A blunder: {found.better} would have kept the {found.best}." if found else ""


def all_end_alike(board: str) -> bool:
    """Whether every move leads to the same result, if both sides then play perfectly."""
    return _best_moves(board)[1] == list(legal_moves(board))


def situation(board: str) -> str:
    """What the player to move faces, such as "O must block the bottom row"."""
    mark, moves = to_move(board), legal_moves(board)
    dangers, (best, good) = threats(board, OTHER[mark]), _best_moves(board)
    if wins := threats(board, mark):
        return f"{mark} can win on {either(wins)}"
    if len(moves) == 1:
        return f"{mark} has one move left"
    if len(dangers) > 1:
        return f"{mark} faces a fork, and can block only one line"
    if dangers:
        return f"{mark} must block the {LINE_NAMES[next(iter(dangers.values()))]}"
    if all_end_alike(board):
        return f"With perfect play, every move here {VERBS[best]}"
    if best == "win":
        forks = [cell for cell in good if len(threats(play(board, cell), mark)) > 1]
        return f"{mark} can fork on {either(forks)}" if forks else f"{mark} can force a win"
    return f"{mark} holds the draw only with {either(good)}"


def habit(board: str, moves: list[int]) -> str:
    """What playing one of these does, to follow "it": "blocks" or "plays a1 or c1", for example."""
    mark = to_move(board)
    for verb, threatening in ("takes the win at once", mark), ("blocks", OTHER[mark]):
        if sorted(threats(board, threatening)) == moves:
            return verb
    return f"plays {either(moves)}"


def outlook(board: str, cell: int) -> str:
    """A sentence on how the game ends after this move, if both sides then play perfectly."""
    return f"With perfect play, {CELL_NAMES[cell]} {VERBS[evaluation(board, cell)]}."


@lru_cache(maxsize=16)  # The review asks about each of a game's boards after every move.
def _best_moves(board: str) -> tuple[str, list[int]]:
    """The result that the mover can force, and the moves that keep it."""
    results = {cell: evaluation(board, cell) for cell in legal_moves(board)}
    best = max(results.values(), key=RESULTS.index)
    return best, [cell for cell, result in results.items() if result == best]


def either(cells: Iterable[int]) -> str:
    """Such as "a1, b1 or c1"."""
    return listing([CELL_NAMES[cell] for cell in sorted(cells)], "or")
