"""Guess first: the colours stay hidden until the student has picked the cell that matters most."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from explain import CELL_NAMES, Explanation
from explain.report import words
from explain.report.figures import signed

from ..commands import Control
from ..lenses import commentary, content, content_of
from ..lenses.content import Content
from ..picture.blocks import Alert, Block, Choices, Note, Paragraph, Success, Title
from ..solver import Pausable, Solver
from ..state import activity, playing, viewing
from ..state.model import WHY, Action, State
from ..state.records import Activity, Fields
from ..state.spelling import is_on


def start(state: State) -> State:
    """Hides the colours. Its progress is the cell that was guessed for each `_question`."""
    return activity.enter(GUESS, ({},), viewing.choose_lens(WHY, state), state)


def _stop(state: State) -> State:
    return activity.leave(state) if state.progress_in(GUESS) else state


def _question(state: State) -> str:
    """All that the right answer depends on, as a text."""
    parts = state.explained, state.chosen_method, *vars(state.settings).values()
    return " ".join(map(str, parts))


def _is_asking(state: State) -> bool:
    progress = state.progress_in(GUESS)
    return bool(progress and state.explained) and _question(state) not in progress[0]


def _guess(cell: int, state: State) -> State:
    (guesses,) = state.progress_in(GUESS)
    guessed = activity.advance(({**guesses, _question(state): cell},), state)
    return replace(guessed, selected=None, move=None)


def _press(cell: int, state: State) -> Action | None:
    return partial(_guess, cell) if _is_asking(state) else None


def _check(before: State, after: State) -> State:
    """Every question is asked and judged in the Why tab."""
    if _is_asking(after) and before.lens_name == WHY != after.lens_name:
        raise ValueError("Guess first, and then look at the other tabs.")
    return viewing.choose_lens(WHY, after) if _is_asking(after) else after


def _content(state: State, solver: Solver) -> Pausable[Content]:
    """The question or, after the guess, the lens's own content under a verdict."""
    shown = yield from content_of(state, solver)
    if state.lens_name != WHY or not (result := shown.result) or not result.board:
        return shown
    if not _is_asking(state):
        is_same_move = result.move is None or state.chosen_move is None
        cell = state.progress_in(GUESS)[0][_question(state)]
        return shown.with_header(_verdict(cell, result)) if is_same_move else shown
    move = (
        "" if state.played is None else f"{commentary.describe_move(result.board, state.played)}."
    )
    blocks = [
        Title("Which cell matters most?"),
        Paragraph(f"{move} Guess the cell with the largest value, whatever its sign.".strip()),
        Note(words.question(result)),
    ]
    hint = [f"{content.press(state)} a cell to guess."]
    return Content([content.game_board(state)], blocks, hint, headline="Your guess")


def _verdict(cell: int, result: Explanation) -> Block:
    if not (best := content.top_cells(result)):
        return Paragraph("A trick question: no cell matters here.")
    figure = signed(result.values[cell], words.decimals(result))
    move = "" if result.move is None else f" for the move {CELL_NAMES[result.move]}"
    text = f"you guessed {CELL_NAMES[cell]}, which has {figure}{move}."
    return Success(f"Right: {text}") if cell in best else Alert(f"Not quite: {text}")


def _setting(state: State) -> list[Block]:
    is_guessing = bool(state.progress_in(GUESS))
    controls = [
        Control("guess false", "Show at once", _stop, lit=not is_guessing),
        Control("guess true", "Guess first", start, lit=is_guessing),
    ]
    return [
        Choices("Colours", "For a class: guess the cell that matters most, then see.", controls)
    ]


def _read(screen_of: Callable[[Fields], State], fields: Fields) -> State:
    return start(screen_of(fields)) if is_on("guess", fields["guess"]) else screen_of(fields)


GUESS = Activity(
    "guess",
    _content,
    _check,
    ("guess",),
    lambda state: (viewing.choose_lens(WHY, activity.dismiss(state)), {"guess": "on"}),
    _read,
    link_opens="It opens this position, with the colours hidden until the reader has guessed.",
    sections={"settings": _setting},
    gives_back=(),
    press=_press,
    reset=lambda state: start(playing.reset(state)),
)
