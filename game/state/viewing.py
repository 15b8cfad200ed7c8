"""Actions that change what is looked at, and leave the board and the settings alone."""

from dataclasses import replace

from . import playing
from .model import ALL_CELLS, Lens, Sheet, Spot, State


def select(cell: int, state: State) -> State:
    """A second time, it clears the selection."""
    return replace(state, selected=None if cell == state.selected else cell, focus="")


def focus_on(spot: Spot, scroll: float, state: State) -> State:
    """Where Tab has got to: a cell, a control, or nothing."""
    focus = spot.name if spot.cell is None else ""
    return replace(state, selected=spot.cell, focus=focus, scroll=scroll, hover=Spot())


def lose_focus(state: State) -> State:
    """Tab leaves the game from its last control or, backwards, from its first cell."""
    return replace(state, focus="", selected=None if state.selected == 0 else state.selected)


def point_at(spot: Spot, state: State) -> State:
    return state if spot == state.hover else replace(state, hover=spot)


def press_down(touch: bool, state: State) -> State:
    """The pointer takes over from the keyboard. A finger points at nothing between its taps."""
    pressed = replace(state, focus="", hover=Spot() if touch else state.hover)
    return state if pressed == state else pressed


def scroll_by(points: float, most: float, state: State) -> State:
    return replace(state, scroll=min(max(min(state.scroll, most) + points, 0.0), most))


def choose_lens(lens: Lens, state: State) -> State:
    """Each lens has its own use for the selection, so none is carried over."""
    if lens is state.lens:
        return state
    move = state.as_seen.selected if state.lens is Lens.WHY else state.move
    return replace(state, lens=lens, move=None if lens is Lens.WHY else move, selected=None)


def toggle_lens(lens: Lens, state: State) -> State:
    return choose_lens(Lens.WHY if lens is state.lens else lens, state)


def toggle_seen(cell: int, state: State) -> State:
    return replace(state, seen=state.seen ^ 1 << cell, selected=cell)


def toggle_all_seen(state: State) -> State:
    return replace(choose_lens(Lens.BLINDFOLD, state), seen=0 if state.seen else ALL_CELLS)


def show_all(state: State) -> State:
    return replace(state, seen=ALL_CELLS)


def choose_guessing(guessing: bool, state: State) -> State:
    return replace(state, guessing=guessing, guesses={})


def guess(cell: int, state: State) -> State:
    return replace(state, guesses={**state.guesses, state.puzzle: cell}, selected=None)


def toggle_sheet(sheet: Sheet, state: State) -> State:
    return replace(state, sheet="" if state.sheet == sheet else sheet, question=None)


def close(state: State) -> State:
    """Closes whatever is on top."""
    if state.sheet:
        return toggle_sheet("", state)
    if state.tour:
        return state.tour.saved
    if state.walk and state.lens in (Lens.WHY, Lens.COMPARE):
        return playing.end_walk(state)
    return replace(choose_lens(Lens.WHY, state), seen=ALL_CELLS, selected=None, focus="")


def is_deed(before: State, after: State) -> bool:
    """Whether the user did more than point, scroll or move the focus."""
    return after != replace(before, hover=after.hover, scroll=after.scroll, focus=after.focus)


def tidied(before: State, after: State) -> State:
    """Follows each of the user's actions: a sheet gives way, and a new screen starts at its top."""
    if before.tour == after.tour:
        after = playing.keeping_sides(before, after)
    if (before.history, before.lens, before.tour) != (after.history, after.lens, after.tour):
        return replace(after, sheet="", question=None, scroll=0.0)
    return after if before.sheet == after.sheet else replace(after, scroll=0.0)
