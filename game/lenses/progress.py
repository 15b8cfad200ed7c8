"""What the Why and Agent tabs add during a challenge: how far the user has got, and the way on."""

from functools import partial

from explain import as_policy
from explain.report.figures import percent

from ..commands import open_lens
from ..intents import Control
from ..picture.blocks import Block, Buttons, Choices, Paragraph, Title
from ..solver import Pausable, Solver
from ..state import challenge
from ..state.agents import BLIND_SPOTS
from ..state.history import History
from ..state.lens import ANSWER, HINT, NAMING
from ..state.model import State
from . import commentary

NEXT = Control("next challenge", "Next challenge", challenge.start_next)


def header(state: State, solver: Solver) -> Pausable[list[Block]]:
    """The top of the Why tab during a challenge. It is empty at any other time."""
    if not (progress := state.challenge) or state.walk:
        return []
    title = f"Challenge {progress.number} of {len(BLIND_SPOTS)}"
    if not progress.is_named:
        text = (yield from _introduction(state, solver)) if state.history == History() else ""
        if progress.is_beaten:
            text = "You have beaten it. Now name its blind spot."
        title = title if text else f"Challenge {progress.number}: find its blind spot"
        return [Title(title), Paragraph(text), Buttons([open_lens(HINT), open_lens(NAMING)])]
    flaw = flaw_name(BLIND_SPOTS[progress.number])
    if not progress.is_beaten:
        text = f"It is blind to {flaw}. Use that to beat it."
        return [
            Title(title),
            Paragraph(text),
            Buttons([open_lens(ANSWER), NEXT._replace(label="Skip")]),
        ]
    text = f"You found {flaw}, and beat it. That is {len(state.done)} of {len(BLIND_SPOTS)} done."
    return [Title(f"Challenge {progress.number} is done"), Paragraph(text), Buttons([NEXT])]


def picker(state: State) -> list[Block]:
    """During a challenge, a button for each challenge that says whether it is done."""
    if not state.challenge:
        return []
    controls = [
        Control(
            f"challenge {number}",
            str(number),
            partial(challenge.start, number),
            note="done" if number in state.done else "",
            lit=number == state.challenge.number,
        )
        for number in BLIND_SPOTS
    ]
    return [Choices("Challenges", "The easier ones come first.", controls)]


def flaw_name(cells: tuple[int, ...]) -> str:
    """Such as "c1", "the left column" or "the diagonal from a3"."""
    first = commentary.either(cells[:1])
    if len(cells) == 1:
        return first
    line = commentary.LINE_NAMES[cells[0], cells[1], cells[2]]
    return f"the diagonal from {first}" if line == "diagonal" else f"the {line}"


def _introduction(state: State, solver: Solver) -> Pausable[str]:
    opponent = as_policy("random")
    own = (yield from solver.outcomes(state.player("policy"), opponent, "either")).win
    best = (yield from solver.outcomes(as_policy("minimax"), opponent, "either")).win
    decimals = 1 if percent(own) == percent(best) else 0
    return (
        f"This agent wins {percent(own, decimals)} of its games against Random, and Minimax "
        f"{percent(best, decimals)}. It has one blind spot."
    )
