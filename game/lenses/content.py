"""What every lens makes, a `Content`, and the boards, sentences and charts that several share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from explain import CELL_NAMES, Explainer, Explanation, Policy
from explain.report import words
from explain.report.colours import scale_of
from explain.report.figures import denoised, largest_first, shown, signed
from explain.report.names import cell_phrase, listing
from explain.sverl.arrays import Floats
from explain.sverl.methods import BY_NAME, SVERL_GLOBAL
from explain.tictactoe.rules import EMPTY_BOARD, to_move

from ..commands import Control
from ..picture.blocks import Block, Note, Paragraph, Title
from ..picture.board import Board, Legend
from ..picture.charts import Bar, BarChart
from ..solver import Pausable, Solver
from ..state.model import State
from . import players


class Content(NamedTuple):
    """A state's numbers together with their labels, so that neither can be shown stale."""

    boards: Sequence[Board]
    blocks: Sequence[Block]
    """The panel, from the top."""
    hint: Sequence[str] = ()
    """The sentences under the headline. Those that do not fit are dropped from the end."""
    result: Explanation | None = None
    """The explanation whose values are on the board."""
    headline: str = ""
    """Over the board, in place of whose move it is."""
    panel_in_sight: float = 0
    """How many points of the panel an upright phone must show, if more than usual."""
    bar: Sequence[Control] = ()
    """Buttons in place of the tabs and the list of moves. Enter presses the one that is lit."""

    def with_header(self, *blocks: Block) -> "Content":
        """The content with these blocks at the top of its panel."""
        return self._replace(blocks=[*blocks, *self.blocks])


class Decision(NamedTuple):
    """The explained position, solved."""

    explainer: Explainer
    board: str
    result: Explanation
    """One game: for Shapley, that of the move being explained."""
    chances: Floats
    """(9,): how often the fully sighted policy plays each cell."""
    usual_moves: list[int]
    """Those that it plays most often."""


class NothingToShow(ValueError):
    """The agent has had no turn yet that could be explained."""


def decide(state: State, solver: Solver) -> Pausable[Decision]:
    """Explains the state's position for its policy."""
    return (yield from decide_by((yield from solver.explainer(state)), state, state.chosen_move))


def decide_by(explainer: Explainer, state: State, move: int | None) -> Pausable[Decision]:
    """Explains the state's position with a given explainer.

    Shapley explains `move` if that is legal. Failing that it takes the move that was played, if the
    policy could have played it, and otherwise the policy's likeliest move.
    """
    board, index = state.explained, state.decision
    if board is None or index is None:
        raise NothingToShow(f"The agent plays {state.marks} only, and has had no turn.")
    yield from explainer.prepare(state.method.name, board)
    result = with_label(explainer.explain(board, state.method.name), explainer.policy, state)
    chances = explainer.policy.probabilities(board)
    if move is None or board[move] != ".":
        move = next((cell for cell in state.history.moves[index:][:1] if chances[cell]), None)
    usual = (chances > chances.max() - 1e-9).nonzero()[0].tolist()
    return Decision(explainer, board, result.for_move(move), chances, usual)


def with_label(result: Explanation, policy: Policy, state: State) -> Explanation:
    """A result whose sentences call a loaded agent what the rest of the screen calls it."""
    for name, agent in state.loaded.items():
        if agent.policy is policy:
            settings = replace(result.settings, policy=players.label(name, state))
            return replace(result, settings=settings)
    return result


def press(state: State) -> str:
    """Tap or Click, whichever suits the input in use."""
    return "Tap" if state.touch else "Click"


def game_board(state: State) -> Board:
    """The game's own board, with no numbers. The explained move and any after it are ghosts."""
    history, played = state.history, state.played
    tags: dict[int | None, str] = dict.fromkeys(state.hidden_cells, "hidden")
    if played is None:
        return Board(history.board, tags=tags)
    index = history.moves.index(played)
    at = max(history.at, index + 1)
    ghosts = history.moves[index:at]
    tags = {**dict.fromkeys(ghosts, "later"), **tags, played: "played"}
    return Board(history.boards[at], tags=tags, ringed=[played], ghosts=ghosts)


def with_values(board: Board, values: Floats, decimals: int, scale: float = 0) -> Board:
    """The board with a figure and a colour on each cell. `scale` is the value of full colour."""
    depths = (denoised(values) / (scale or scale_of(values))).tolist()
    figures = [signed(value, decimals) for value in values.tolist()]
    return board._replace(values=values, depths=depths, figures=figures)


def with_result(
    board: Board, result: Explanation, decimals: int = 0, scale: float = 0, agent: str = ""
) -> Board:
    """The board with a result's values and legend, and a tag on the move that they explain."""
    board = with_values(board, result.values, decimals or words.decimals(result), scale)
    method, agent = BY_NAME[result.method], agent or words.agent_name(result.settings)
    if result.move is not None:
        meaning = f"what seeing each cell adds to the chance of playing {CELL_NAMES[result.move]}"
    elif method.family == SVERL_GLOBAL.family:
        meaning = f"how much it helps {agent} to see each cell"
    else:
        what = "own estimate" if method.needs_estimate else method.about.removeprefix("its ")
        meaning = f"what seeing each cell adds to {agent}'s {what}"
    legend = Legend(f"Colours: {meaning}. Not where to play.", *words.legend(result))
    return with_tags(board, {result.move: "move"})._replace(legend=legend)


def with_tags(board: Board, tags: Mapping[int | None, str]) -> Board:
    """The board with a word in the corner of some cells. A ringed cell keeps its own word."""
    new = {cell: tag for cell, tag in tags.items() if cell not in board.ringed}
    return board._replace(tags={**board.tags, **new})


def before_the_move(content: Content, state: State) -> Content:
    """The content with the marks that the agent saw when it chose, and a headline that says so."""
    board, played = state.explained, state.played
    if board is None or played is None or not state.lens.has_position:
        return content
    return content._replace(
        boards=[each._replace(marks=board, ghosts=()) for each in content.boards],
        headline=f"Before {to_move(board)} played {CELL_NAMES[played]}",
    )


def top_cells(result: Explanation) -> list[int]:
    """The cells with the largest value of either sign, as far as the shown digits tell."""
    digits = words.decimals(result)
    sizes = [abs(shown(value, digits)) for value in result.values.tolist()]
    return [cell for cell, size in enumerate(sizes) if size == max(sizes) > 0]


def cells_phrase(board: str | None, cells: Sequence[int]) -> str:
    """Such as "the X on a1 and the X on c1". More than two cells go by their names alone."""
    if len(cells) > 2 or board in (None, EMPTY_BOARD):
        return listing([CELL_NAMES[cell] for cell in cells])
    return listing([cell_phrase(board, cell) for cell in cells])


def what_matters(result: Explanation) -> str:
    """A sentence that names the cells that matter most, or "" if none matters."""
    if not (cells := top_cells(result)):
        return ""
    helpful = [cell for cell in cells if result.values[cell] > 0]
    harm = "" if helpful else f" ({BY_NAME[result.method].lowers})"
    return f"What matters most is seeing {cells_phrase(result.board, helpful or cells)}{harm}."


def summary(result: Explanation) -> Paragraph:
    """Names the cells that matter most, and gives the results when blind and when seeing all."""
    return Paragraph(f"{what_matters(result)} {words.ends(result)}")


def waterfall(result: Explanation) -> BarChart:
    """A chart that goes from the baseline to the full value, one cell at a time, largest first."""

    def level(label: str, worth: float) -> Bar:
        return Bar(label, worth, worth, words.amount(result, worth), level=True)

    digits, values = words.decimals(result), result.values.tolist()
    bars = [level("Sees nothing", float(result.baseline))]
    for cell in largest_first(result.values):
        label = cell_phrase(result.board, cell).removeprefix("the ")
        start, value = bars[-1].end, values[cell]
        bars.append(Bar(label, start, start + value, signed(value, digits), cell))
    return BarChart(
        [*bars, level("Sees all nine", float(result.full))], "What seeing each cell adds"
    )


def footnotes(explainer: Explainer, result: Explanation, *shares: Iterable[float]) -> list[Block]:
    """The units and caveats of a result, and a warning if rounding keeps figures from adding up.

    `shares` are the sets of percentages on screen, each of which should add up to 100.
    """
    uneven = any(sum(round(100 * share) for share in each) != 100 for each in shares)
    rounding = words.rounding(result) or ("Percentages are rounded." if uneven else "")
    units = f"{words.units(result)} {rounding}".strip()
    return [Note(text) for text in (units, *words.notes(explainer, result))]


def without_numbers(state: State, title: str, text: str) -> Content:
    """The board with no colours, beside a message."""
    return Content([game_board(state)], [Title(title), Paragraph(text)])
