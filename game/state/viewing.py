"""Actions that change what is looked at, and leave the board and the settings alone."""

from dataclasses import replace
from typing import Literal

from .model import ALL_CELLS, State


def select(cell: int, state: State) -> State:
    return replace(state, selected=cell, hover=None)


def select_next(step: int, state: State) -> State:
    """Through the nine cells, and then to none."""
    stops = [*range(9), None]
    return replace(state, selected=stops[(stops.index(state.selected) + step) % 10], hover=None)


def point(hover: int | None, pointed: int | None, over: str, state: State) -> State:
    return replace(state, hover=hover, pointed=pointed, over=over)


def toggle_lens(lens: str, state: State) -> State:
    if state.lens == lens:
        return replace(state, lens="cells", pinned=None)
    pinned = state.focus if state.lens == "cells" else state.pinned
    method = "shapley" if lens == "moves" else state.method
    return replace(state, lens=lens, method=method, pinned=pinned, seen=ALL_CELLS)


def toggle_seen(cell: int, state: State) -> State:
    return replace(state, seen=state.seen ^ 1 << cell, selected=cell)


def toggle_all_seen(state: State) -> State:
    seen = ALL_CELLS if state.lens == "blindfold" and not state.seen else 0
    return replace(state, lens="blindfold", seen=seen)


def toggle_sheet(sheet: Literal["help", "more"], state: State) -> State:
    return replace(state, sheet="" if state.sheet == sheet else sheet)


def turn_page(state: State) -> State:
    """The picture knows how many pages there are, and goes round."""
    return replace(state, page=state.page + 1)


def close(state: State) -> State:
    """Closes whatever is on top."""
    if state.sheet:
        return replace(state, sheet="")
    if state.tour:
        return state.tour.saved
    return replace(state, lens="cells", reviewing=False, selected=None, pinned=None)


def tell(notice: str, state: State) -> State:
    return replace(state, notice=notice, page=0, sheet="")


def ask_for(request: Literal["copy", "save"], state: State) -> State:
    return replace(state, request=request)
