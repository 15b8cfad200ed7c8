"""The explainers behind the screen. The app owns them, and keeps the last few."""

from collections.abc import Callable, Generator, Hashable
from dataclasses import replace
from typing import Any, TypeVar

from explain import Comparison, Explainer, Outcomes, Policy, Settings, compare, consult

from .state.model import State

Result = TypeVar("Result")
Pausable = Generator[float | None, None, Result]
"""Work that pauses, so that frames can be drawn. It yields the share done, where that is known."""

MOST_EXPLAINERS = 2
"""Each can hold 40 MB of tables."""


class RecentCache:
    """The results that were last worked out from some agents, an opponent and settings."""

    def __init__(self, capacity: int) -> None:
        """A result takes up one place for each of its agents."""
        self._capacity = capacity
        self._kept: dict[tuple[Hashable, tuple[Policy, ...]], Any] = {}

    def get(
        self, make: Callable[..., Result], settings: Settings, opponent: Policy, *agents: Policy
    ) -> Pausable[Result]:
        """The result of `make` for these arguments, which is worked out only if it is not kept.

        Raises ValueError if a user's function fails on a board that the settings need.
        """
        options = {name: vars(settings)[name] for name in ("hidden", "gamma", "loss", "seat")}
        key = (opponent, *options.values()), agents
        if key in self._kept:
            self._kept[key] = self._kept.pop(key)  # Now the latest.
            return self._kept[key]
        for agent in agents:
            yield from consult(agent, opponent, settings)
        while sum(len(held) for _, held in (*self._kept, key)) > self._capacity:
            del self._kept[next(iter(self._kept))]
        self._kept[key] = made = make(*agents, opponent=opponent, **options)
        yield None
        return made


class Solver:
    """Gives the library's objects for the agents and the settings of a state."""

    def __init__(self) -> None:
        self._explainers, self._records = RecentCache(MOST_EXPLAINERS), RecentCache(64)

    def explainer(self, state: State) -> Pausable[Explainer]:
        """The policy's explainer. In a comparison, that is the one on the left."""
        if state.lens.compares:
            return (yield from self.comparison(state)).first
        players = state.player("opponent"), state.player("policy")
        return (yield from self._explainers.get(Explainer, state.settings, *players))

    def comparison(self, state: State) -> Pausable[Comparison]:
        """The policy beside the rival, on the turns that both know, or else a ValueError."""
        if not state.marks:
            raise ValueError("These agents play different sides, so they share no position.")
        settings = replace(state.settings, seat="either" if state.marks == "XO" else state.marks)
        players = state.player("opponent"), state.player("policy"), state.player("rival")
        return self._explainers.get(compare, settings, *players)

    def outcomes(self, policy: Policy, opponent: Policy, seat: str) -> Pausable[Outcomes]:
        """The rates of wins, draws and losses of a policy that is not being explained."""
        return self._records.get(_outcomes, Settings(seat=seat), opponent, policy)

    def precompute(self, state: State) -> Pausable[None]:
        """Works out all that later moves will need. The app runs this in idle frames."""
        if state.lens.has_position:
            explainer = yield from self.explainer(state)
            yield from explainer.prepare(state.method.name)


def run_to_end(work: Pausable[Result], may_go_on: Callable[[], bool] = lambda: True) -> Result:
    """The result of some work, with no pause for frames.

    While a user's function is being asked, it gives up with a ValueError once `may_go_on` is false.
    """
    try:
        while next(work) is None or may_go_on():
            pass
    except StopIteration as done:
        return done.value
    raise ValueError("Your agent is still being asked about each position.")


def _outcomes(policy: Policy, **settings: Any) -> Outcomes:
    return Explainer(policy, **settings).outcomes()
