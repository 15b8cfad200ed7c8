"""Actions that change what is looked at, and leave the board and the settings alone."""

from collections.abc import Iterable
from dataclasses import replace

from . import activity
from .model import ALL_CELLS, BLINDFOLD, WHY, Spot, State
from .records import Dialog


def select(cell: int, state: State) -> State:
    """Selects a cell, or clears its selection, unless the focus has just selected it."""
    clears = cell == state.selected and state.focus != f"cell {cell}"
    return replace(state, selected=None if clears else cell)


def focus_on(spot: Spot, scroll: float, state: State) -> State:
    """Moves the keyboard's focus. A cell is selected for as long as it has the focus."""
    stays = spot.cell is None and state.focus != f"cell {state.selected}"
    selected = state.selected if stays else spot.cell
    return replace(state, selected=selected, focus=spot.name, scroll=scroll, hover=Spot())


def allow_shortcuts(on: bool, state: State) -> State:
    """Turns the commands by a single letter, digit or space on or off."""
    return replace(state, shortcuts=on)


def point_at(spot: Spot, state: State) -> State:
    """Notes what is under the mouse."""
    return replace(state, hover=spot)


def press_down(spot: Spot, touch: bool, state: State) -> State:
    """A press elsewhere takes the focus away. A finger points at nothing between its taps."""
    focus = state.focus if state.focus == spot.name else ""
    return replace(state, focus=focus, hover=Spot() if touch else state.hover)


def scroll_by(points: float, most: float, state: State) -> State:
    """Scrolls down by some points, as far as `most`."""
    return replace(state, scroll=min(max(min(state.scroll, most) + points, 0.0), most))


def choose_lens(name: str, state: State) -> State:
    """Opens a lens. Each has its own use for the selection, so that is cleared."""
    if name == state.lens_name:
        return state
    move = None if state.lenses[name].selects_move else state.with_preview.chosen_move
    return replace(state, lens_name=name, move=move, selected=None)


def toggle_lens(name: str, state: State) -> State:
    """Opens a lens or, if it is open already, goes back to the Why tab."""
    return choose_lens(WHY if name == state.lens_name else name, state)


def toggle_seen(cell: int, state: State) -> State:
    """Hides a cell from the agent, or shows it again."""
    return replace(state, seen=state.seen ^ 1 << cell, selected=cell)


def hide_only(cells: Iterable[int], state: State) -> State:
    """Hides these cells from the agent, and shows it the others."""
    return replace(state, seen=seeing_all_but(cells))


def seeing_all_but(cells: Iterable[int]) -> int:
    """The coalition in which these cells are hidden, with a bit for each cell that is seen."""
    return ALL_CELLS - sum({1 << cell for cell in cells})


def toggle_all_seen(state: State) -> State:
    """Opens the blindfold and hides all nine cells or, if all are hidden, shows them."""
    return replace(choose_lens(BLINDFOLD, state), seen=0 if state.seen else ALL_CELLS)


def toggle_dialog(dialog: Dialog, state: State) -> State:
    """Opens a dialog or, if it is open already, closes it."""
    return replace(state, dialog="" if state.dialog == dialog else dialog)


def close(state: State) -> State:
    """Closes whatever is on top: a dialog, an activity, or a lens and the blindfold."""
    if state.dialog:
        return replace(state, dialog="")
    if state.imports:
        return replace(state, imports=state.imports[1:])
    if state.underway:
        return activity.leave(state)
    return replace(choose_lens(WHY, state), seen=ALL_CELLS, selected=None)
