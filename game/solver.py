"""The explainers behind the screen. The app owns them, and keeps the last few."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from explain import Comparison, Explainer, Outcomes, Policy, Settings, compare, consult

from .state.model import Role, State

Result = TypeVar("Result")
Steps = Generator[float | None, None, Result]
"""Work that pauses, so that frames can be drawn. It yields the share done, where that is known."""

KEPT = 3  # Each can hold 25 MB of tables.


class Solver:
    def __init__(self) -> None:
        self._explainer = lru_cache(KEPT)(_with_settings(Explainer))
        self._comparison = lru_cache(1)(_with_settings(compare))
        self._outcomes = lru_cache(64)(_with_settings(_outcomes))

    def explainer(self, state: State) -> Steps[Explainer]:
        """Raises ValueError if a user's function fails on a board that the settings need."""
        players = yield from _consulted(state, "policy")
        explainer = self._explainer(_conditions(state), *players)
        yield None
        return explainer

    def comparison(self, state: State) -> Steps[Comparison]:
        policy, opponent = yield from _consulted(state, "policy")
        rival, _ = yield from _consulted(state, "rival")
        comparison = self._comparison(_conditions(state), policy, rival, opponent)
        yield None
        return comparison

    def outcomes(self, policy: Policy, opponent: Policy, seat: str) -> Steps[Outcomes]:
        """The record of a policy that is not being explained."""
        outcomes = self._outcomes(Settings(seat=seat), policy, opponent)
        yield None
        return outcomes

    def get_ahead(self, state: State) -> Steps[None]:
        """For idle frames: all that later moves will need."""
        explainer = yield from self.explainer(state)
        yield from explainer.prepare(state.method.name)


def finished(steps: Steps[Result]) -> Result:
    """Without pausing."""
    try:
        while True:
            next(steps)
    except StopIteration as done:
        return done.value


def _consulted(state: State, role: Role) -> Steps[tuple[Policy, Policy]]:
    players = state.player(role), state.player("opponent")
    yield from consult(*players, state.settings)
    return players


def _conditions(state: State) -> Settings:
    """The settings without the players' names, which the policies themselves replace as keys."""
    return replace(state.settings, policy="", opponent="")


def _with_settings(make: Callable[..., Result]) -> Callable[..., Result]:
    def made(settings: Settings, *players: Policy) -> Result:
        options = {name: vars(settings)[name] for name in ("hidden", "gamma", "loss", "seat")}
        return make(*players[:-1], opponent=players[-1], **options)

    return made


def _outcomes(policy: Policy, **settings: Any) -> Outcomes:
    return Explainer(policy, **settings).outcomes()
