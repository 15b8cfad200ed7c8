"""Builds up the `Board` that a lens shows: first its marks, then its numbers and its tags."""

from collections.abc import Mapping

from explain import Explanation
from explain.report import words
from explain.report.colours import scale_of
from explain.report.figures import percent, settled, signed
from explain.sverl.arrays import Floats
from explain.tictactoe.rules import EMPTY_BOARD, is_finished, to_move

from ..picture.board import Board, Cell
from ..state.model import State


def plain(marks: str | None) -> Board:
    """A board with these marks and nothing else. None is the empty board."""
    return Board([Cell(mark) for mark in marks or EMPTY_BOARD])


def bare(state: State) -> Board:
    """The game's own board, with the explained move ringed and no numbers."""
    history = state.history
    cells = [
        Cell(mark, tag="hidden" if state.hides(cell) else "")
        for cell, mark in enumerate(history.board)
    ]
    if state.played is not None:
        cells[state.played] = cells[state.played]._replace(tag="played", ringed=True)
        for cell in history.moves[history.moves.index(state.played) + 1 : history.at]:
            cells[cell] = cells[cell]._replace(tag="later")  # It was empty when the agent chose.
    return Board(cells)


def with_marks(board: Board, marks: str) -> Board:
    """The board with the marks of an earlier position, on which nothing has come "later"."""
    cells = [
        cell._replace(mark=mark, tag="" if cell.tag == "later" else cell.tag)
        for cell, mark in zip(board.cells, marks, strict=True)
    ]
    return board._replace(cells=cells)


def with_values(board: Board, values: Floats, decimals: int, scale: float = 0) -> Board:
    """The board with a figure and a colour on each cell. `scale` is the value of full colour."""
    depths = (settled(values) / (scale or scale_of(values))).tolist()
    cells = zip(board.cells, values.tolist(), depths, strict=True)
    return board._replace(
        cells=[c._replace(depth=depth, figure=signed(value, decimals)) for c, value, depth in cells]
    )


def with_result(board: Board, result: Explanation) -> Board:
    """The board with a result's values, and a tag on the move that they explain, if any."""
    board = with_values(board, result.values, words.decimals(result))
    return with_tags(board, {result.move: "move"})


def with_chances(board: Board, chances: Floats) -> Board:
    """The board with the chance of playing each empty cell."""
    cells = zip(board.cells, chances.round(12).tolist(), strict=True)
    return board._replace(
        cells=[c._replace(chance=percent(p)) if p and c.mark == "." else c for c, p in cells]
    )


def with_tags(board: Board, tags: Mapping[int | None, str]) -> Board:
    """The board with a word in the corner of some cells. A ringed cell keeps its own word."""
    cells = [
        cell._replace(tag=tags[index]) if index in tags and not cell.ringed else cell
        for index, cell in enumerate(board.cells)
    ]
    return board._replace(cells=cells)


def with_rings(board: Board, ringed: tuple[int, ...]) -> Board:
    """The board with a ring round each of these cells."""
    return board._replace(cells=[c._replace(ringed=i in ringed) for i, c in enumerate(board.cells)])


def playable(board: Board, state: State) -> Board:
    """The board with a faint mark under the mouse, if a click would place one at once."""
    marks = state.history.board
    waits = is_finished(marks) or state.awaits_answer or state.reply_is_due or state.tour
    return board._replace(ghost="" if waits else to_move(marks))
