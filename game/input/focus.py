"""Where the keyboard's focus goes: by Tab, by the page's word, or when its control has gone."""

from dataclasses import replace
from functools import partial

from ..picture.canvas import Canvas
from ..picture.outline import CONTROLS, PANEL, TITLE, find, flatten
from ..state import viewing
from ..state.model import Action, Spot, State


def move_to(name: str, state: State, canvas: Canvas) -> Action:
    """Gives the focus to the part with this name, and scrolls if that is out of sight."""
    target = canvas.target_named(name)
    scroll = state.scroll if target is None or target.scroll is None else target.scroll
    return partial(viewing.focus_on, target.spot if target else Spot(name), scroll)


def step(by: int, state: State, canvas: Canvas, roles: tuple[str, ...] = CONTROLS) -> Action:
    """Moves to the next control (`by` 1) or the one before (−1), and from the last to the first."""
    parts = [part for part in flatten(canvas.outline) if part.name is not None][::by]
    names = [part.name for part in parts]
    after = names.index(state.focus) + 1 if state.focus in names else 0
    stops = (p.name for p in parts[after:] + parts if p.name and p.role in roles and p.enabled)
    return move_to(next(stops, TITLE), state, canvas)


class Keeper:
    """Keeps the focus on something that is on screen.

    A dialog takes it, and gives it back. When its control goes, it moves to what is new: the
    headline if the board or the activity has changed, and otherwise the panel.
    """

    def __init__(self) -> None:
        self._in_dialog = False
        self._focus = TITLE  # These two are as they last were outside a dialog.
        self._place: object = None

    def keep(self, state: State, canvas: Canvas) -> State:
        """The state with its focus put right. The canvas must be that state's own."""
        was_in_dialog, self._in_dialog = self._in_dialog, bool(state.dialog or state.imports)
        comes_back = was_in_dialog and not self._in_dialog
        name = self._focus if comes_back else state.focus
        place = state.history, state.underway and state.underway.activity.name
        is_gone = name != TITLE and not find(name, canvas.outline)
        if (is_gone or comes_back) and (self._in_dialog or place != self._place):
            name = TITLE
        elif is_gone:
            name = PANEL
        if not self._in_dialog:
            self._focus, self._place = name, place
        if name == state.focus:
            return state
        return replace(move_to(name, state, canvas)(state), selected=state.selected)
