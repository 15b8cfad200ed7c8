"""The rules of Tic-Tac-Toe, on boards written as nine of X, O and "." in reading order."""

import re

from explain.sverl.refusals import quoted

CELL_NAMES = ("a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1")
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
EMPTY_BOARD = "." * 9
MAX_BOARD_TEXT = 1000
SWAP = str.maketrans("XO", "OX")
BLANKS = str.maketrans(" -_", "...")
SPACED = str.maketrans("/|,", "   ")
SEPARATOR = re.compile(r"\r?\n|[/|,]")
RULING = re.compile(r"\s*+(?:-{3,}+|_{3,}+)\s*")
# Nine characters, a cell each. A space is an empty cell only where no other sign stands for one.
SOLID = re.compile(r"[!-+\-.0-{]{9}|[ 0-9A-Za-z]{9}")


def to_move(board: str) -> str:
    """The player whose turn it is. X moves first."""
    return "X" if board.count("X") == board.count("O") else "O"


def legal_moves(board: str) -> list[int]:
    """The empty cells, in reading order."""
    return [cell for cell, mark in enumerate(board) if mark == "."]


def legal_move(board: str, move: int | str) -> int:
    """The empty cell that a number or a name stands for, or a ValueError."""
    for cell in legal_moves(board):
        if str(move).strip().lower() in (str(cell), CELL_NAMES[cell]):
            return cell
    free = ", ".join(CELL_NAMES[cell] for cell in legal_moves(board))
    raise ValueError(f"Move {quoted(move)} is not legal on board {board!r}. Use one of {free}.")


def play(board: str, cell: int) -> str:
    """The board after the player to move takes an empty cell."""
    return board[:cell] + to_move(board) + board[cell + 1 :]


def winning_lines(board: str) -> list[tuple[int, int, int]]:
    """The completed lines. One move can complete two."""
    return [(a, b, c) for a, b, c in LINES if board[a] == board[b] == board[c] != "."]


def is_finished(board: str) -> bool:
    """Whether the game is won or drawn."""
    return "." not in board or bool(winning_lines(board))


def parse_board(text: str) -> str:
    """The unfinished position that `text` spells, or a ValueError that says what is wrong.

    >>> parse_board("--- / -0- / x-x")
    '....O.X.X'
    """
    board = _cells(text)
    crosses, noughts = board.count("X"), board.count("O")
    if abs(crosses - noughts) > 1:
        raise ValueError(
            f"Board {board!r} is impossible: it has {crosses} X and {noughts} O. "
            "The players take turns, so one can be ahead by one mark at most."
        )
    if lines := winning_lines(board):
        raise ValueError(
            f"Board {board!r} is finished: {board[lines[0][0]]} has three in a row. "
            "Give a position with a move still to make."
        )
    if "." not in board:
        raise ValueError(
            f"Board {board!r} is finished: it is full. Give a position with a move still to make."
        )
    return board.translate(SWAP) if noughts > crosses else board


def assumed(text: str) -> str:
    """What to tell the user of how `parse_board` read this text. It is empty if nothing."""
    cells = _cells(text)
    if cells.count("O") <= cells.count("X"):
        return ""
    return f"O began on {cells}, so the marks are swapped: here X always begins."


def symbols_of(text: str) -> str:
    """The nine cells of a typed board, in capitals, with "." for a blank, a dash or an underscore.

    >>> symbols_of("x   o    "), symbols_of("1, , , ,2, , , , ")
    ('X...O....', '1...2....')
    """
    if not isinstance(text, str):
        raise _misspelt(text, "is not text")
    if len(text) > MAX_BOARD_TEXT:
        raise _misspelt(text, f"is longer than {MAX_BOARD_TEXT} characters")
    typed = text.replace("…", "...")  # As phones and word processors type three dots.
    if SOLID.fullmatch(typed):
        return typed.upper().translate(BLANKS)
    parts = SEPARATOR.split(typed.strip("\r\n"))
    if len(parts) == 9 and len(cells := "".join([part.strip() or "." for part in parts])) == 9:
        return cells.upper().translate(BLANKS)
    if set(map(len, parts)) <= {3, 9} and SOLID.fullmatch(cells := "".join(parts)):
        return cells.upper().translate(BLANKS)
    if "|" in typed and sum(bool(RULING.fullmatch(line)) for line in typed.splitlines()) > 1:
        raise _misspelt(text, "has lines of dashes that could be rulings or empty cells")
    typed = re.sub(r"([|,])[ \t]*(?=\1)", ".", typed)  # A blank between two bars or two commas.
    cells = "".join(typed.translate(SPACED).split()).upper().translate(BLANKS)
    if len(cells) != 9:
        raise _misspelt(text, f"has {len(cells)} cells")
    return cells


def _cells(text: str) -> str:
    if isinstance(text, str) and (stray := re.search(r"[^XxOo0._\-/|,\s…]", text)):
        raise _misspelt(text, f"holds {stray[0]!r}")
    return symbols_of(text).replace("0", "O")


def _misspelt(text: str, problem: str) -> ValueError:
    return ValueError(
        f"Board {quoted(text)} {problem}. "
        "Write nine cells as X, O or '.' for empty, such as ....O.X.X"
    )
