"""Players in the styles that people publish. All are written for these tests.

Each of `PLAYERS` has its glue for `from_marks`, the options that it needs, and `move(board)`: what
it plays in its author's own game, on a board that is spelt in our way.
"""

from collections import namedtuple
from functools import cache

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def has_won(board, mark):
    return any(board[a] == board[b] == board[c] == mark for a, b, c in LINES)


def placed(board, cell, mark):
    return (*board[:cell], mark, *board[cell + 1 :])


def free(board, empty=" "):
    return [cell for cell in range(9) if board[cell] == empty]


@cache
def score(board, me, them, is_my_turn, empty=" "):
    """The value of a board to `me`, if both sides play perfectly."""
    if has_won(board, me) or has_won(board, them):
        return 1 if has_won(board, me) else -1
    mark, pick = (me, max) if is_my_turn else (them, min)
    afters = (placed(board, cell, mark) for cell in free(board, empty))
    return pick((score(after, me, them, not is_my_turn, empty) for after in afters), default=0)


def scores(board, me, them, empty=" "):
    board = tuple(board)
    return {at: score(placed(board, at, me), me, them, False, empty) for at in free(board, empty)}


def best_for(board, me, them, empty=" "):
    by_cell = scores(board, me, them, empty)
    return max(by_cell, key=by_cell.get)


def best_move(board):
    """A minimax with O written into it."""
    return best_for(board, "O", "X")


def computer_move(grid):
    """The computer is +1, on a 3 × 3 board. It gives a row and a column."""
    return divmod(best_for([cell for row in grid for cell in row], 1, -1, 0), 3)


def keypad_move(board):
    """A book's rules for O, on a list of ten whose first is unused: win, block, or a corner."""
    board = board[1:]
    for mark in "OX":
        for cell in free(board):
            if has_won(placed(board, cell, mark), mark):
                return cell + 1
    return next(cell for cell in (1, 3, 7, 9, 5, 2, 4, 6, 8) if board[cell - 1] == " ")


class SetPlayer:
    """It plays X until `set_player` says otherwise."""

    mark = "X"

    def set_player(self, mark):
        self.mark = mark

    def act(self, board):
        return best_for(board, self.mark, "XO".replace(self.mark, ""))


def told_its_mark(board, mark):
    player = SetPlayer()
    player.set_player(mark)
    return player.act(board)


class Environment:
    """Its player reads the mark to move from here, and so from no argument."""

    current_player = "O"

    def choose(self, board):
        return best_for(board, self.current_player, "XO".replace(self.current_player, ""))


def counts_the_marks(board):
    """It works out whose turn it is, in a game that X began."""
    return best_for(board, *("XO" if board.count("X") == board.count("O") else "OX"))


def positive_q(board, mark):
    """Q-values from 0.1 to 0.9, which its author plays by `max`."""
    by_cell = scores(board, mark, "XO".replace(mark, ""))
    return {cell: 0.5 + 0.4 * value for cell, value in by_cell.items()}


def value_for_o(board):
    """The value of the board after O's move. Its author's loop keeps the last best, with `>=`."""
    return score(tuple(board), "O", "X", False)


def as_mark(mark, board):
    """One of our boards as a list, with the mover's marks written as `mark`."""
    is_x = board.count("X") == board.count("O")
    swap = str.maketrans("XO", "OX") if is_x != (mark == "X") else {}
    return list(board.translate(swap).replace(".", " "))


def first_best(board):
    return best_for(as_mark("X", board), "X", "O")


def last_best(board):
    by_cell = scores(as_mark("X", board), "X", "O")
    return max(reversed(by_cell), key=by_cell.get)


Player = namedtuple("Player", "choose signs answers move")
PLAYERS = {
    "O written into it": Player(lambda b, _: best_move(b), {}, {"plays": "o"}, first_best),
    "+1 on a grid": Player(
        lambda b, _: computer_move([b[:3], b[3:6], b[6:]]),
        {"x": 1, "o": -1, "empty": 0},
        {"plays": "x"},
        first_best,
    ),
    "cells 1 to 9": Player(
        lambda b, _: keypad_move([" ", *b]) - 1,
        {},
        {"plays": "o"},
        lambda board: keypad_move([" ", *as_mark("O", board)]) - 1,
    ),
    "set_player, not set": Player(lambda b, _: SetPlayer().act(b), {}, {"plays": "x"}, first_best),
    "set_player, set": Player(told_its_mark, {}, {}, first_best),
    "current_player": Player(lambda b, _: Environment().choose(b), {}, {"plays": "o"}, first_best),
    "counts the marks": Player(lambda b, _: counts_the_marks(b), {}, {"plays": "both"}, first_best),
    "positive Q-values": Player(positive_q, {}, {"numbers": "q,first-tie"}, first_best),
    "Q-values for O": Player(
        lambda b, _: positive_q(b, "O"), {}, {"numbers": "q,first-tie", "plays": "o"}, first_best
    ),
    "afterstates for O": Player(
        lambda b, _: value_for_o(b),
        {"numbers": "afterstates"},
        {"numbers": "afterstates,last-tie", "plays": "o"},
        last_best,
    ),
    "first free cell": Player(lambda b, _: b.index(" "), {}, {}, lambda board: board.index(".")),
}
