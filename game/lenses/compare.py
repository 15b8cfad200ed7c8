"""Compare: two agents side by side, or their difference on one board, on one background."""

from collections.abc import Sequence

import numpy as np

from explain import Explanation
from explain.report import words
from explain.report.colours import scale_of
from explain.report.figures import percent, signed
from explain.sverl.methods import SVERL_GLOBAL
from explain.tictactoe.rules import EMPTY_BOARD

from ..commands import Control, PickFile, offered, open_lens
from ..picture.blocks import Block, Buttons, Choices, Note, Paragraph, Title
from ..picture.board import Board, Legend
from ..solver import Pausable, Solver
from ..state.agents import Role
from ..state.model import AGENT, COMPARE, State
from ..state.records import Lens
from . import agent, commentary, content, players
from .content import Content, Decision

SIDES: tuple[Role, Role] = "policy", "rival"
DIFFERENCE, OVERALL_DIFFERENCE = "difference", "overall-difference"


def one_position(state: State, solver: Solver) -> Pausable[Content]:
    """Each agent's explanation of the position on a board of its own, or else their difference."""
    if state.explained is None:
        return (yield from _records_alone(state, solver))
    first, second = yield from both_decisions(state, solver)
    result, question = first.result, f"{words.question(first.result)} {words.units(first.result)}"
    top = [_switch(state), *_habits(state, first, second)]
    rest = [*(yield from _about_both(state, solver)), Note(question)]
    if state.lens.name == DIFFERENCE:
        both = yield from solver.comparison(state)
        result = both.difference(first.board, state.method.name).for_move(result.move)
        return difference_content(state, result, [*top, _largest_gap(state, result), *rest])
    blocks = [*top, *rest, Note("The boards share one colour scale. Figures are rounded.")]
    return side_by_side(state, [first, second], blocks)


def overall_difference(state: State, solver: Solver) -> Pausable[Content]:
    """The policy's Overall values minus the rival's."""
    if not state.marks:
        return (yield from _records_alone(state, solver))
    result = yield from solve_overall_difference(state, solver)
    blocks = [
        _switch(state),
        Title("What each relies on, overall"),
        _largest_gap(state, result),
        *(yield from _about_both(state, solver)),
    ]
    return difference_content(state, result, blocks)._replace(headline="The difference overall")


def both_decisions(state: State, solver: Solver) -> Pausable[tuple[Decision, Decision]]:
    """The position as the policy and as the rival see it. Shapley takes the same move for both."""
    both = yield from solver.comparison(state)
    first = yield from content.decide_by(both.first, state, state.chosen_move)
    return first, (yield from content.decide_by(both.second, state, first.result.move))


def solve_overall_difference(state: State, solver: Solver) -> Pausable[Explanation]:
    """Works out the policy's Overall values minus the rival's."""
    both = yield from solver.comparison(state)
    yield from both.first.prepare_overall()
    yield from both.second.prepare_overall()
    return both.difference(None, SVERL_GLOBAL.name)


def side_by_side(state: State, decisions: list[Decision], blocks: Sequence[Block]) -> Content:
    """The policy's board and the rival's, each under its name, on one colour scale."""
    scale = scale_of(np.concatenate([each.result.values for each in decisions]))
    digits = min(3, *(words.decimals(each.result) for each in decisions))
    made = []
    for role, each in zip(SIDES, decisions, strict=True):
        board = Board(each.board, chances=each.chances, caption=_name(role, state))
        made.append(content.with_result(board, each.result, digits, scale, "each agent"))
    return Content(made, blocks, ["% is how often each plays there."], decisions[0].result)


def difference_content(state: State, result: Explanation, blocks: Sequence[Block]) -> Content:
    """A difference on one board, on which the largest has the full colour however small it is."""
    scale = max(abs(result.values).max(), 5 / 10 ** words.decimals(result))
    board = content.with_result(Board(result.board or EMPTY_BOARD), result, scale=scale)
    first, second = (_name(role, state) for role in SIDES)
    meaning = f"Colours: what seeing a cell adds, {first} minus {second}."
    figure = f"seeing it adds {{}} more for {first} than for {second}"
    legend = Legend(meaning, "relies on it less", "relies on it more", figure=figure)
    return Content([board._replace(legend=legend)], blocks, result=result)


def _name(role: Role, state: State) -> str:
    """A short label that includes the Q-learner's stage."""
    control = players.choice(role, state.name(role), state)
    return f"{control.label}, {control.note.split()[0]}" if control.note else control.label


def _habits(state: State, *decisions: Decision) -> list[Block]:
    """Whether the two agents play alike in the position, and what each plays."""
    is_alike = np.allclose(decisions[0].chances, decisions[1].chances)
    blocks: list[Block] = [
        Title("Here they play alike" if is_alike else "Here they play differently")
    ]
    for role, each in zip(SIDES, decisions, strict=True):
        moves, cells = each.usual_moves, content.top_cells(each.result)
        choice = commentary.either(moves) if len(moves) <= 4 else f"any of {len(moves)} moves"
        often = percent(each.chances.max()) + (" each" if len(moves) > 1 else "")
        looks = f", and is swayed most by {content.cells_phrase(None, cells)}" if cells else ""
        name = players.full_label(state.name(role), state)
        blocks.append(Paragraph(f"{name} plays {choice} ({often}){looks}."))
    return blocks


def _largest_gap(state: State, result: Explanation) -> Paragraph:
    """Says what the figures of a difference are, and where it is largest."""
    first, second = (players.full_label(state.name(role), state) for role in SIDES)
    meaning = f"Each figure is the value of that cell to {first}, minus its value to {second}."
    if not (cells := content.top_cells(result)):
        return Paragraph(f"{meaning} They are the same on every cell.")
    size = signed(abs(result.values[cells[0]]), words.decimals(result)).lstrip("+")
    where = content.cells_phrase(None, cells)
    return Paragraph(f"{meaning} They differ most on {where}, by {size}.")


def _records_alone(state: State, solver: Solver) -> Pausable[Content]:
    """For when there is no position to compare on."""
    text = f"They are compared as {state.marks}, which has had no turn in this game."
    if not state.marks:
        text = "They play different sides, so they have no position in common."
    shown = content.without_numbers(state, "Their records", text)
    return shown._replace(blocks=[*shown.blocks, *(yield from _about_both(state, solver))])


def _about_both(state: State, solver: Solver) -> Pausable[list[Block]]:
    """The part of the panel that every way of comparing has: the records, and the controls."""
    rows, notes, count = [], list[str](), 0
    for role in SIDES:
        policy = state.player(role)
        seat = {"": policy.seat, "XO": "either"}.get(state.marks, state.marks.lower())
        outcomes = yield from solver.outcomes(policy, state.player("opponent"), seat)
        side = "" if seat == "either" else f" as {seat.upper()}"
        rows.append((_name(role, state) + side, outcomes))
    if state.marks:
        both = yield from solver.comparison(state)
        count = len(both.disagreements())
        notes = [f"They differ in {count:,} of the positions that they meet."]
        notes += dict.fromkeys([*both.first.caveats, *both.second.caveats])
    rivals = [*players.choices("rival", state), Control("load rival", "Load…", PickFile("rival"))]
    return [
        agent.record_table(f"Against {players.label(state.settings.opponent, state)}", rows),
        Buttons(offered("agents that differ", state) if count else []),
        Choices("Compare with", "", rivals),
        players.training("rival", state),
        *map(Note, notes),
        Buttons([agent.DONE]),
    ]


def _switch(state: State) -> Choices:
    """The switch between the ways of comparing. A phone has no room for two boards."""
    ways = [open_lens(COMPARE, "Side by side"), open_lens(DIFFERENCE, "Difference")]
    if state.is_small:
        ways = [open_lens(DIFFERENCE, "This position")]
    ways.append(open_lens(OVERALL_DIFFERENCE, "Overall"))
    return Choices("", "", [way._replace(lit=way.name == state.lens.name) for way in ways])


_COMPARE = Lens(
    COMPARE,
    "Compare",
    one_position,
    played_by=("digit",),
    under=AGENT,
    compares=True,
    selects_move=True,
    on_phone=DIFFERENCE,
)
LENSES = [
    _COMPARE,
    _COMPARE._replace(name=DIFFERENCE, label="Difference"),
    Lens(
        OVERALL_DIFFERENCE,
        "Overall",
        overall_difference,
        under=AGENT,
        method=SVERL_GLOBAL,
        compares=True,
        has_position=False,
    ),
]
