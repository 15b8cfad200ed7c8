"""How the command opens the game, or takes a picture of it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pygame

from explain import Policy
from explain.sverl.methods import method_named
from explain.tictactoe.rules import assumed, legal_move

from . import link, tour
from .app import App
from .screen.compose import slide
from .screen.scene import spoken
from .solver import Solver, run_to_end
from .state import choosing, loading, playing
from .state.agents import ROLES
from .state.model import COMPARE, OPENING, PAPER, State


class Start(NamedTuple):
    """What the command line gave. The rest comes from the link, or is as in a new game."""

    link: str | None = None
    board: str | None = None
    method: str | None = None
    move: str | None = None
    settings: Mapping[str, Any] = {}
    policy: Policy | None = None
    opponent: Policy | None = None
    rival: Policy | None = None
    options: tuple[str, ...] = ()
    """Those that a copied command must repeat, such as --numbers=q."""


def play(start: Start) -> None:
    """Opens the window, and returns when it is closed."""
    app = App(*opening(start), options=start.options)
    for _frame in app.run().__await__():  # A window waits by itself, with no event loop.
        pass


def picture(start: Start) -> tuple[bytes, str]:
    """A PNG of the screen, and the same in words. It has the paper's defaults, as commands do."""
    pygame.font.init()
    state, remark = opening(start, PAPER)
    solver = Solver()
    run_to_end(solver.explainer(state))  # A function's failure is an error here, not a picture.
    png, scene = run_to_end(slide(state, solver))
    return png, spoken(scene._replace(notice=remark), "")


def opening(start: Start, state: State = OPENING) -> tuple[State, str]:
    """The first screen, and a remark on it. The link comes first, and other options change it."""
    remark = ""
    if start.link is not None:
        state, remark = link.read(start.link)
    touring, state = state.tour, state.outside_tour
    for role in ROLES:
        if policy := getattr(start, role):
            state = loading.choose_policy(role, policy, state)
    for name, value in start.settings.items():
        state = choosing.choose(name, value, state)
    state = playing.take_free_side(state)
    if start.method is not None:
        state = choosing.choose_method(method_named(start.method), state)
    if start.board is not None:
        state = playing.set_up(start.board, state)
        remark = f"{remark} {assumed(start.board)}".strip()
    if start.rival and start.link is None:
        state = replace(state, lens_name=COMPARE)
    if start.move is not None:
        state = replace(state, selected=legal_move(state.explained or "", start.move))
    return tour.start_at(touring.step, state) if touring else state, remark
