"""How the command opens the game, or takes a picture of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pygame

from explain import Policy, parse_board
from explain.sverl.methods import method_named
from explain.tictactoe.rules import assumed, legal_move, to_move

from . import link, tour
from .app import App
from .screen.scene import spoken
from .screen.slide import slide
from .solver import Solver, finished
from .state import choosing
from .state.history import History
from .state.model import OPENING, OWN, PAPER, Lens, Match, Own, Role, State


@dataclass(frozen=True)
class Start:
    """What the command line gave. The rest comes from the link, or is as in a new game."""

    link: str | None = None
    board: str | None = None
    method: str | None = None
    move: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    policy: Policy | None = None
    opponent: Policy | None = None
    rival: Policy | None = None
    options: tuple[str, ...] = ()
    """Those that a copied command must repeat, such as --numbers=q."""


def play(start: Start) -> None:
    app = App(*opening(start), options=start.options)
    for _frame in app.run().__await__():  # A window waits by itself, with no event loop.
        pass


def picture(start: Start) -> tuple[bytes, str]:
    """A PNG, and the same in words. Like the other commands, it has the paper's defaults."""
    pygame.font.init()
    state, remark = opening(start, PAPER)
    solver = Solver()
    finished(solver.explainer(state))  # A function's failure is an error here, and not a picture.
    png, scene = finished(slide(state, solver))
    return png, spoken(scene._replace(notice=remark), "")


def opening(start: Start, state: State = OPENING) -> tuple[State, str]:
    """The link if there is one, and then whatever the other options say. Also what to tell."""
    players: dict[Role, Policy | None] = {
        "policy": start.policy,
        "opponent": start.opponent,
        "rival": start.rival,
    }
    given = {role: policy for role, policy in players.items() if policy}
    remark = ""
    if start.link is not None:
        text = start.link
        for role in given:  # The option supplies what the link cannot hold.
            text = text.replace(f"{role}={OWN}", f"{role}=")
        state, remark = link.read(text)
    touring, state = state.tour, state.outside_tour
    for role, policy in given.items():
        state = choosing.adopt(role, Own(policy), state)
    for name, value in start.settings.items():
        state = choosing.choose(name, value, state)
    if start.method is not None:
        state = choosing.choose_method(method_named(start.method), state)
    if start.board is not None:  # A position is given to be looked at.
        board, remark = parse_board(start.board), f"{remark} {assumed(start.board)}".strip()
        state = replace(state, match=Match(History(board), playing=False, side=to_move(board)))
    if start.move is not None:
        state = replace(state, selected=legal_move(state.explained or "", start.move))
    if start.rival and start.link is None:
        state = replace(state, lens=Lens.COMPARE)
    return tour.start_at(touring.step, state) if touring else state, remark
