"""The ways of looking at a position. Each lens has a module, which registers its `Lens`."""

from collections.abc import Callable

from explain.report import words

from ..commands import COMMANDS, Control, Intent, PickFile, play, select
from ..picture.blocks import Buttons, Note
from ..solver import Pausable, Solver
from ..state.model import CHALLENGE_LENSES, OPENING, State
from . import guess, players, tour_guide, walk_header
from .content import Content, NothingToShow, without_numbers

# Importing a lens's module registers it, so this is the order of the tabs.
from . import why, moves, blindfold, pairs, agent, compare, mystery  # noqa: F401 isort: skip


def cell_intent(state: State, by_key: bool = False) -> Callable[[int], Intent]:
    """Gives what a tap on a cell does in this state or, with `by_key`, what its digit does."""
    lens = state.lens
    if state.awaits_guess:
        return guess.tap
    if lens.has_position and state.explained is None:
        return play
    intent = lens.digit if by_key and lens.digit else lens.tap
    return select if state.tour and intent is play else intent


def content_of(state: State, solver: Solver) -> Pausable[Content]:
    """What the state's lens shows, with whatever the tour, a walk or a guess adds to it."""
    if state.tour:
        return (yield from tour_guide.content(state.tour.step, state, solver))
    if state.missing:
        return _waiting_for_file(state)
    try:
        content: Content = yield from state.lens.content(state, solver)
    except NothingToShow as reason:
        content = without_numbers(state, "Nothing to explain yet", str(reason))
    if state.guessing and content.result:
        content = guess.ask_or_judge(content, state)
    if state.walk and state.walk.kind in state.lens.walks:
        content = yield from walk_header.added_to(content, state.walk.kind, state, solver)
    if state.lens_name not in CHALLENGE_LENSES:  # Those keep to the usual settings.
        content = _with_changed_settings(content, state)
    return (yield from mystery.added_to(content, state, solver)) if state.challenge else content


def _waiting_for_file(state: State) -> Content:
    assert state.missing
    name = state.name(state.missing)
    file = players.full_label(name, state) if state.loaded[name].fingerprint else "a file"
    text = f"This link needs {file} as its {state.missing}. Load that file, or drop it here."
    content = without_numbers(state, "Waiting for a file", text)
    load = Buttons([Control("load missing", "Load the file", PickFile(state.missing))])
    return content._replace(blocks=[*content.blocks, load], headline="Waiting for a file")


def _with_changed_settings(content: Content, state: State) -> Content:
    """Adds a line that names each setting that is not as in a new game."""
    now, usual = vars(state.settings), vars(OPENING.settings)
    names = ["hidden", "gamma", "loss", "seat"]
    changed = [
        f"{COMMANDS[n].label}: {setting_label(now[n])}." for n in names if now[n] != usual[n]
    ]
    if state.is_small and now["opponent"] != usual["opponent"]:  # A wide screen always names it.
        changed.insert(0, f"Opponent: {players.label(now['opponent'], state)}.")
    note = Note(" ".join(changed))
    is_cramped = state.is_small and content.panel_in_sight
    return content._replace(
        blocks=[*content.blocks, note] if is_cramped else [note, *content.blocks]
    )


def setting_label(value: str | float) -> str:
    """The value of a setting, as its button shows it."""
    if isinstance(value, str):
        return words.HIDDEN_NAMES.get(value, value).capitalize()
    return f"{value:g}".replace("-", "−")
