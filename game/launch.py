"""How the command opens the game, or takes a picture of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from explain import Policy
from explain.sverl.methods import method_named
from explain.tictactoe.rules import assumed, legal_move

from .app import App
from .opening import OPENING
from .saved.link import read
from .screen.compose import slide
from .screen.speech import described
from .solver import Solver, run_to_end
from .state import choosing, loading, playing
from .state.agents import ROLES
from .state.model import COMPARE, PAPER, Match, State


def play(options: Sequence[str] = (), **given: Any) -> None:
    """Opens the window on the screen that `opening` gives, and returns when it is closed.

    `options` are those that a copied command must repeat, such as --numbers=q.
    """
    App(*opening(**given), options=options).run()


def picture(**given: Any) -> tuple[bytes, str]:
    """A PNG of the screen, and the same in words. It has the paper's defaults, as commands do."""
    paper = choosing.choose_preset(PAPER, replace(OPENING, match=Match(playing=False)))
    state, remark = opening(paper, **given)
    solver = Solver()
    run_to_end(solver.explainer(state))  # A function's failure is an error here, not a picture.
    png, scene = run_to_end(slide(state, solver))
    return png, described(scene._replace(notice=remark))


def opening(
    state: State = OPENING,
    *,
    link: str | None = None,
    board: str | None = None,
    method: str | None = None,
    move: str | None = None,
    settings: Mapping[str, Any] = {},
    **players: Policy,
) -> tuple[State, str]:
    """The first screen, and a remark on it. The link comes first, and other options change it.

    `players` are given by their roles: policy, opponent and rival.
    """
    options = partial(_with_options, board, method, move, settings, players)
    if link is not None:
        state, remark = read(link, then=options)
    else:
        state, remark = (
            options(replace(state, lens_name=COMPARE) if "rival" in players else state),
            "",
        )
    return state, f"{remark} {assumed(board) if board else ''}".strip()


def _with_options(
    board: str | None,
    method: str | None,
    move: str | None,
    settings: Mapping[str, Any],
    players: Mapping[str, Policy],
    state: State,
) -> State:
    for role in ROLES:
        if policy := players.get(role):
            state = loading.choose_policy(role, policy, state)
    for name, value in settings.items():
        state = choosing.choose(name, value, state)
    state = playing.take_free_side(state)
    if method is not None:
        state = choosing.choose_method(method_named(method), state)
    if board is not None:
        state = playing.set_up(board, state)
    if move is not None:
        state = replace(state, selected=legal_move(state.explained or "", move))
    return state
