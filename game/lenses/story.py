"""What every lens makes, a `Story`, and the parts that they make it from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from explain import CELL_NAMES, Explainer, Explanation
from explain.report import words
from explain.report.colours import scale_of
from explain.report.figures import largest_first, percent, settled, shown, signed
from explain.sverl.arrays import Floats
from explain.sverl.methods import BY_NAME
from explain.tictactoe.rules import EMPTY_BOARD, is_finished, to_move

from ..picture.blocks import Block, Note, Passage, Title
from ..picture.board import Board, Cell, Legend
from ..picture.charts import Bar, Rows
from ..solver import Solver, Steps
from ..state.model import State


class Story(NamedTuple):
    """A state's numbers together with their labels, so that neither can be shown stale."""

    boards: Sequence[Board]
    blocks: Sequence[Block]
    hint: Sequence[str] = ()
    """The sentences over the board. Those that do not fit are dropped from the end."""
    legend: Legend | None = None
    values: Floats | None = None
    chart: Block | None = None
    """The one of the blocks that shows the numbers."""
    watched: bool = False
    """Whether taps on the board change the panel, so that both must be in sight."""
    headline: str = ""
    """Over the board, in place of whose move it is."""


class Decision(NamedTuple):
    """The explained position, solved."""

    explainer: Explainer
    board: str
    whole: Explanation
    result: Explanation
    """One game: for Shapley, that of the move being explained."""
    chances: Floats
    """(9,): how often the fully sighted policy plays each cell."""


def decide(state: State, solver: Solver, move: int | None) -> Steps[Decision]:
    return (yield from decide_by((yield from solver.explainer(state)), state, move))


def decide_by(explainer: Explainer, state: State, move: int | None) -> Steps[Decision]:
    """Shapley takes `move`, else the one played if the policy might have, else its likeliest."""
    board, index = state.explained, state.decision
    assert board is not None and index is not None
    yield from explainer.prepare(state.method.name, board)
    whole = explainer.explain(board, state.method.name)
    chances = explainer.policy.probabilities(board)
    if move is None or board[move] != ".":
        move = next((cell for cell in state.history.moves[index:][:1] if chances[cell]), None)
    return Decision(explainer, board, whole, whole.for_move(move), chances)


def agent_label(state: State) -> str:
    return words.label(state.player("policy").name)


def press(state: State) -> str:
    """The verb for the input in use."""
    return "Tap" if state.touch else "Click"


def bare_board(state: State) -> Board:
    """The marks, with the explained move ringed, and no numbers."""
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


def faced_board(decision: Decision) -> Board:
    """The marks as they were when the agent chose."""
    return Board([Cell(mark) for mark in decision.board])


def faced_headline(state: State) -> str:
    """For a story that shows that board, if a move has been made on it since."""
    if state.played is None:
        return ""
    return f"Before {to_move(state.explained or '')} played {CELL_NAMES[state.played]}"


def numbered(board: Board, values: Floats, decimals: int, scale: float = 0) -> Board:
    depths = (settled(values) / (scale or scale_of(values))).tolist()
    cells = zip(board.cells, values.tolist(), depths, strict=True)
    return board._replace(
        cells=[c._replace(depth=depth, figure=signed(value, decimals)) for c, value, depth in cells]
    )


def with_chances(board: Board, chances: Floats) -> Board:
    cells = zip(board.cells, chances.round(12).tolist(), strict=True)
    return board._replace(
        cells=[c._replace(chance=percent(p)) if p and c.mark == "." else c for c, p in cells]
    )


def tagged(board: Board, tags: dict[int | None, str]) -> Board:
    """A ringed cell keeps its own word."""
    cells = [
        cell._replace(tag=tags[index]) if index in tags and not cell.ringed else cell
        for index, cell in enumerate(board.cells)
    ]
    return board._replace(cells=cells)


def playable(board: Board, state: State) -> Board:
    """With the mark that a click would place, if it would place one at once."""
    marks = state.history.board
    waits = is_finished(marks) or state.awaits_answer or state.reply_is_due or state.tour
    return board._replace(ghost="" if waits else to_move(marks))


def legend(state: State) -> Legend:
    return Legend(state.method.lowers, state.method.raises)


def top_cells(result: Explanation) -> list[int]:
    """Those that matter most, for good or ill, as far as the shown digits tell."""
    digits = words.decimals(result)
    sizes = [abs(shown(value, digits)) for value in result.values.tolist()]
    return [cell for cell, size in enumerate(sizes) if size == max(sizes) > 0]


def cells_phrase(board: str | None, cells: Sequence[int]) -> str:
    """More than two cells go by their names alone."""
    if len(cells) > 2 or board in (None, EMPTY_BOARD):
        return words.listing([CELL_NAMES[cell] for cell in cells])
    return words.listing([words.cell_phrase(board, cell) for cell in cells])


def lead(result: Explanation) -> str:
    """The cells that matter most."""
    if not (cells := top_cells(result)):
        return ""
    helpful = [cell for cell in cells if result.values[cell] > 0]
    harm = "" if helpful else f" ({BY_NAME[result.method].lowers})"
    return f"What matters most is seeing {cells_phrase(result.board, helpful or cells)}{harm}."


def summary(result: Explanation) -> Passage:
    """That, and what seeing is worth in all."""
    return Passage(f"{lead(result)} {words.ends(result)}")


def waterfall(result: Explanation) -> Rows:
    """From the baseline to the full value, one cell at a time, largest first."""

    def level(label: str, worth: float) -> Bar:
        return Bar(label, worth, worth, words.amount(result, worth), level=True)

    digits, values = words.decimals(result), result.values.tolist()
    bars = [level("Sees nothing", float(result.baseline))]
    for cell in largest_first(result.values):
        label = words.cell_phrase(result.board, cell).removeprefix("the ")
        start, value = bars[-1].end, values[cell]
        bars.append(Bar(label, start, start + value, signed(value, digits), cell))
    return Rows([*bars, level("Sees all nine", float(result.full))])


def footnotes(explainer: Explainer, result: Explanation, *shares: Iterable[float]) -> list[Block]:
    """`shares` are the sets of percentages on screen, each of which would add up to 100."""
    uneven = any(sum(round(100 * share) for share in each) != 100 for each in shares)
    rounding = words.rounding(result) or ("Percentages are rounded." if uneven else "")
    units = f"{words.units(result)} {rounding}".strip()
    return [Note(text) for text in (units, *words.notes(explainer, result))]


def without_numbers(state: State, title: str, text: str) -> Story:
    return Story([playable(bare_board(state), state)], [Title(title), Passage(text)])
