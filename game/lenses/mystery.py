"""The challenge: its header in the Why tab, the hint, naming the blind spot, and the answer."""

from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from explain import as_policy
from explain.report.figures import percent, signed
from explain.sverl.methods import SVERL_GLOBAL
from explain.tictactoe.minimax import FLAWS
from explain.tictactoe.rules import is_finished

from ..commands import Control, open_lens
from ..picture.blocks import Alert, Block, Buttons, Choices, Note, Paragraph, Title
from ..picture.board import Board
from ..solver import Pausable, Solver
from ..state import challenge
from ..state.agents import MINIMAX
from ..state.history import History
from ..state.model import (
    AGENT,
    ANSWER,
    COMPARE,
    HINT,
    NAMING,
    OPENING,
    WHY,
    Challenge,
    Lens,
    Match,
    State,
    register,
)
from . import commentary, compare, content
from .content import Content

BACK = open_lens(WHY, "Back to the game")._replace(name="back to game")
NEXT = Control("next challenge", "Next challenge", challenge.start_next)
BLUNDERS_TRIED = 12


def added_to(shown: Content, state: State, solver: Solver) -> Pausable[Content]:
    """A lens's content during a challenge: Why gains a header, and Agent the list of challenges."""
    if state.lens_name == AGENT:
        return shown._replace(blocks=[*shown.blocks, _picker(state)])
    if state.lens_name != WHY or state.walk:
        return shown
    blocks = [*(yield from _header(state, solver)), *shown.blocks]
    return shown._replace(blocks=blocks, panel_in_sight=content.PANEL_IN_SIGHT)


def naming(state: State, solver: Solver) -> Pausable[Content]:
    """An empty board, on which the user picks out a cell or a line."""
    yield None
    text = "It overlooks one cell, or one line of three."
    blocks = [
        Title("What is it blind to?"),
        *_picking(state, text),
        Buttons([open_lens(HINT), BACK]),
    ]
    return _with_picks(Content([Board()], blocks), state)


def hint(state: State, solver: Solver) -> Pausable[Content]:
    """What the agent relies on less than Minimax does, overall. The words never name the flaw."""
    comparing = _beside_minimax(state)
    result = yield from compare.solve_overall_difference(comparing, solver)
    blocks = [
        Title("What it relies on less than Minimax"),
        *_picking(state, "The strongest pink is its blind spot: one cell, or one line of three."),
        Buttons([BACK]),
        Note(
            "Each figure is what seeing that cell is worth to it over all its games, minus what it "
            "is worth to Minimax. The method is global SVERL-P, against a Casual opponent. "
            "The colours are stretched, so that the weakest has none."
        ),
    ]
    shown = compare.difference_content(comparing, result, blocks)
    # All nine values are negative and can be close, so the colours run from the least to the most.
    depths = (result.values - result.values.max()) / np.ptp(result.values)
    board = shown.boards[0]._replace(depths=depths.tolist())
    return _with_picks(shown._replace(boards=[board], result=None), state)


def answer(state: State, solver: Solver) -> Pausable[Content]:
    """A position in which the blind spot makes the agent blunder, beside Minimax."""
    found = _challenge(state)
    flaw, comparing = FLAWS[found.number], _beside_minimax(state)
    board = yield from _telling_position(flaw, comparing, solver)
    comparing = replace(comparing, match=Match(History(board), playing=False))
    own, best = yield from compare.both_decisions(comparing, solver)
    move = content.likeliest_move(best)
    own_worth, best_worth = (signed(each.result.values[list(flaw)].sum()) for each in (own, best))
    own_chance, best_chance = (percent(each.chances[move]) for each in (own, best))
    onward = NEXT if found.is_beaten else Control("beat", "Now beat it", challenge.play_on)
    blocks = [
        Title(f"Right: it is blind to {_flaw_name(flaw)}"),
        Paragraph(
            f"Here {commentary.situation(board)}. Minimax does that "
            f"{best_chance} of the time, and this agent {own_chance}."
        ),
        Paragraph(
            f"The colours show why. Seeing {_flaw_name(flaw)} is worth {best_worth} to "
            f"Minimax, and {own_worth} to this agent."
        ),
        Buttons([onward, BACK]),
    ]
    shown = compare.side_by_side(comparing, [own, best], blocks)
    ringed = [each._replace(ringed=flaw) for each in shown.boards]
    return shown._replace(boards=ringed, result=None, headline="Where it matters")


def _header(state: State, solver: Solver) -> Pausable[list[Block]]:
    """Says how far the user has got, and offers the way on."""
    progress, history, total = _challenge(state), state.history, len(FLAWS)
    title, text = f"Challenge {progress.number} of {total}", ""
    flaw = _flaw_name(FLAWS[progress.number])
    controls = [open_lens(HINT), open_lens(NAMING)]
    if progress.is_named and progress.is_beaten:
        title, controls = f"Challenge {progress.number} is done", [NEXT]
        text = f"You found {flaw}, and beat it. That is {len(state.done)} of {total} done."
    elif progress.is_named:
        text = f"It is blind to {flaw}. Use that to beat it."
        controls = [open_lens(ANSWER), NEXT._replace(label="Skip")]
    elif progress.is_beaten:
        text = "You have beaten it. Now name its blind spot."
    elif history == History():
        text = yield from _introduction(state, solver)
    if history.winner == state.match.side and not progress.is_beaten:
        text = "A win counts only if you and the agent each make all your moves, with no blindfold."
    elif is_finished(history.board) and not text:  # The review comes next, and needs the room.
        title = ""
    return [Title(title), Paragraph(text), Buttons(controls)]


def _picker(state: State) -> Choices:
    """A button for each challenge, which says whether it is done."""
    controls = [
        Control(
            f"challenge {number}",
            str(number),
            partial(challenge.start, number),
            note="done" if number in state.done else "",
            lit=number == _challenge(state).number,
        )
        for number in FLAWS
    ]
    return Choices("Challenges", "The easier ones come first.", controls)


def _flaw_name(cells: tuple[int, ...]) -> str:
    """Such as "c1", "the left column" or "the diagonal from a3"."""
    first = commentary.either(cells[:1])
    if len(cells) == 1:
        return first
    line = commentary.LINE_NAMES[cells[0], cells[1], cells[2]]
    return f"the diagonal from {first}" if line == "diagonal" else f"the {line}"


def _introduction(state: State, solver: Solver) -> Pausable[str]:
    opponent = as_policy("random")
    own = (yield from solver.outcomes(state.player("policy"), opponent, "either")).win
    best = (yield from solver.outcomes(as_policy(MINIMAX), opponent, "either")).win
    decimals = 1 if percent(own) == percent(best) else 0
    return (
        f"This agent wins {percent(own, decimals)} of its games against Random, and Minimax "
        f"{percent(best, decimals)}. It has one blind spot."
    )


def _challenge(state: State) -> Challenge:
    assert state.challenge
    return state.challenge


def _beside_minimax(state: State) -> State:
    """The mystery agent compared with Minimax, under the settings in which the hint is true."""
    settings = replace(OPENING.settings, policy=state.settings.policy)
    return State(settings, rival=MINIMAX, lens_name=COMPARE)


def _telling_position(flaw: tuple[int, ...], comparing: State, solver: Solver) -> Pausable[str]:
    """Of the likeliest threats that the agent fails to block, the one where colours differ most."""
    both, gaps = (yield from solver.comparison(comparing)), {}
    missed = filter(commentary.must_block, both.first.blunders())
    for board in islice(missed, BLUNDERS_TRIED):
        yield from both.first.prepare(SVERL_GLOBAL.name, board)
        yield from both.second.prepare(SVERL_GLOBAL.name, board)
        gaps[board] = round(both.difference(board, SVERL_GLOBAL.name).values[list(flaw)].sum(), 9)
    return min(gaps, key=gaps.__getitem__)


def _picking(state: State, introduction: str) -> list[Block]:
    """What to tap, and then a button to check it, or the news that it was wrong."""
    progress, how = _challenge(state), f"{content.press(state)} the cell, or the cells of the line."
    if not progress.picked:
        return [Paragraph(f"{introduction} {how}")]
    name = _flaw_name(progress.suspect)
    if not progress.is_checked:
        return [Buttons([Control("check", f"It is blind to {name}", challenge.check, lit=True)])]
    if set(progress.suspect) < set(FLAWS[progress.number]):
        return [Alert(f"Close: {name} is only a part of its blind spot. {how}")]
    return [Alert(f"No, its blind spot is not {name}. {how}")]


def _with_picks(shown: Content, state: State) -> Content:
    picked = _challenge(state).picked
    return shown._replace(
        boards=[shown.boards[0]._replace(tags=dict.fromkeys(picked, "picked"), ringed=picked)],
        hint=[f"{content.press(state)} a cell, or the cells of a line."],
        headline="Name its blind spot",
        panel_in_sight=content.PANEL_IN_SIGHT,
    )


_NAMING = register(
    Lens(
        NAMING,
        "Name it",
        naming,
        press=challenge.pick,
        under=WHY,
        method=SVERL_GLOBAL,
        has_position=False,
        pauses_opponent=True,
    )
)
register(_NAMING._replace(name=HINT, label="Hint", content=hint))
register(_NAMING._replace(name=ANSWER, label="Where it matters", content=answer, press=None))
