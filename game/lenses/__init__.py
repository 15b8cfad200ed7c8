"""The ways of looking at a position. Each is a `Lens` record, in the module of its tab."""

from explain.report import words

from ..commands import Control, PickFile
from ..picture.blocks import Buttons, Note
from ..solver import Pausable, Solver
from ..state.model import FOR_PLAY, State
from . import agent, blindfold, compare, content, every_move, pairs, players, why
from .content import Content

LENSES = [why.LENS, every_move.LENS, blindfold.LENS, pairs.LENS, *agent.LENSES, *compare.LENSES]
"""In the order of their tabs."""
SETTING_TITLES = {
    "hidden": "Hidden cells",
    "gamma": "Discount",
    "loss": "Score for a loss",
    "seat": "Agent's seat",
}


def content_of(state: State, solver: Solver) -> Pausable[Content]:
    """What the state's lens shows, with a line on any setting that is not the usual one."""
    try:
        shown = yield from state.lens.content(state, solver)
    except content.NothingToShow as reason:
        shown = content.without_numbers(state, "Nothing to explain yet", str(reason))
    if "tap" not in state.lens.played_by:  # Where one plays on, the board is the game's own.
        shown = content.before_the_move(shown, state)
    return _with_changed_settings(shown, state)


def waiting_for_file(state: State) -> Content:
    """What stands in for every lens until the file of a link's agent has come."""
    assert state.missing
    name = state.name(state.missing)
    file = players.full_label(name, state) if state.loaded[name].fingerprint else "a file"
    text = f"This link needs {file} as its {state.missing}. Load that file, or drop it here."
    shown = content.without_numbers(state, "Waiting for a file", text)
    load = Buttons([Control("load missing", "Load the file", PickFile(state.missing))])
    return shown._replace(blocks=[*shown.blocks, load], headline="Waiting for a file")


def _with_changed_settings(shown: Content, state: State) -> Content:
    """Adds a line that names each setting that is not as in a new game."""
    now, usual = vars(state.settings), vars(FOR_PLAY.settings)
    changed = [
        f"{title}: {setting_label(now[n])}."
        for n, title in SETTING_TITLES.items()
        if now[n] != usual[n]
    ]
    if state.is_small and now["opponent"] != usual["opponent"]:  # A wide screen always names it.
        changed.insert(0, f"Opponent: {players.label(now['opponent'], state)}.")
    note = Note(" ".join(changed))
    is_cramped = state.is_small and shown.panel_in_sight
    return shown._replace(blocks=[*shown.blocks, note] if is_cramped else [note, *shown.blocks])


def setting_label(value: str | float) -> str:
    """The value of a setting, as its button shows it."""
    if isinstance(value, str):
        return words.HIDDEN_NAMES.get(value, value).capitalize()
    return f"{value:g}".replace("-", "−")
