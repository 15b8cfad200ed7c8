"""The explainers behind the screen. The app owns them, and keeps the last few."""

from collections.abc import Callable, Generator, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from explain import Comparison, Explainer, Outcomes, Policy, Settings, compare, consult

from .state.model import State

Result = TypeVar("Result")
Steps = Generator[float | None, None, Result]
"""Work that pauses, so that frames can be drawn. It yields the share done, where that is known."""


@dataclass
class Shelf(Generic[Result]):
    """The last few things that `make` made of some policies, an opponent and settings."""

    make: Callable[..., Result]
    size: int
    kept: dict[Hashable, Result] = field(default_factory=dict)

    def get(self, settings: Settings, opponent: Policy, *agents: Policy) -> Steps[Result]:
        """Raises ValueError if a user's function fails on a board that the settings need."""
        options = {name: vars(settings)[name] for name in ("hidden", "gamma", "loss", "seat")}
        key = opponent, *agents, *options.values()
        if key not in self.kept:
            for agent in agents:
                yield from consult(agent, opponent, settings)
            for oldest in list(self.kept)[: 1 - self.size or None]:
                del self.kept[oldest]
            self.kept[key] = made = self.make(*agents, opponent=opponent, **options)
            yield None
            return made
        self.kept[key] = self.kept.pop(key)  # Now the latest.
        return self.kept[key]


class Solver:
    def __init__(self) -> None:
        self._explainers = Shelf(Explainer, 3)  # Each can hold 25 MB of tables.
        self._comparisons = Shelf(compare, 1)
        self._records = Shelf(_outcomes, 64)

    def explainer(self, state: State) -> Steps[Explainer]:
        return self._explainers.get(
            state.settings, state.player("opponent"), state.player("policy")
        )

    def comparison(self, state: State) -> Steps[Comparison]:
        agents = state.player("policy"), state.player("rival")
        return self._comparisons.get(state.settings, state.player("opponent"), *agents)

    def outcomes(self, policy: Policy, opponent: Policy, seat: str) -> Steps[Outcomes]:
        """The record of a policy that is not being explained."""
        return self._records.get(Settings(seat=seat), opponent, policy)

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
