"""The explainers behind the screen. The app owns them, and keeps the last few."""

from collections.abc import Callable, Generator, Hashable
from typing import Any, TypeVar

from explain import Comparison, Explainer, Outcomes, Policy, Settings, compare, consult

from .state.model import Lens, State

Result = TypeVar("Result")
Steps = Generator[float | None, None, Result]
"""Work that pauses, so that frames can be drawn. It yields the share done, where that is known."""


ROOM = 2
"""How many explainers are kept. Each can hold 40 MB of tables."""


class Shelf:
    """The last few things that were made of some agents, an opponent and settings."""

    def __init__(self, room: int) -> None:
        """Each thing takes up room for each of its agents."""
        self._room = room
        self._kept: dict[tuple[Hashable, tuple[Policy, ...]], Any] = {}

    def get(
        self, make: Callable[..., Result], settings: Settings, opponent: Policy, *agents: Policy
    ) -> Steps[Result]:
        """Raises ValueError if a user's function fails on a board that the settings need."""
        options = {name: vars(settings)[name] for name in ("hidden", "gamma", "loss", "seat")}
        key = (opponent, *options.values()), agents
        if key in self._kept:
            self._kept[key] = self._kept.pop(key)  # Now the latest.
            return self._kept[key]
        for agent in agents:
            yield from consult(agent, opponent, settings)
        while sum(len(held) for _, held in (*self._kept, key)) > self._room:
            del self._kept[next(iter(self._kept))]
        self._kept[key] = made = make(*agents, opponent=opponent, **options)
        yield None
        return made


class Solver:
    def __init__(self) -> None:
        self._explainers, self._records = Shelf(ROOM), Shelf(64)

    def explainer(self, state: State) -> Steps[Explainer]:
        """In a comparison, the one on the left."""
        if state.lens is Lens.COMPARE:
            return (yield from self.comparison(state)).first
        players = state.player("opponent"), state.player("policy")
        return (yield from self._explainers.get(Explainer, state.settings, *players))

    def comparison(self, state: State) -> Steps[Comparison]:
        players = state.player("opponent"), state.player("policy"), state.player("rival")
        return self._explainers.get(compare, state.settings, *players)

    def outcomes(self, policy: Policy, opponent: Policy, seat: str) -> Steps[Outcomes]:
        """The record of a policy that is not being explained."""
        return self._records.get(_outcomes, Settings(seat=seat), opponent, policy)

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


def _outcomes(policy: Policy, **settings: Any) -> Outcomes:
    return Explainer(policy, **settings).outcomes()
