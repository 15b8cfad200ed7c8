"""The settings that define an explanation, and their checks."""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass
from numbers import Real

from explain.sverl.refusals import HIDDEN as HIDDEN
from explain.sverl.refusals import discount, one_of, quoted

SEATS = ("either", "x", "o")
MAX_LOSS = 1000


@dataclass(frozen=True)
class Settings:
    """Plain values only, with each policy given by its name. See `Explainer` for the meanings."""

    policy: str = "minimax"
    opponent: str = "minimax"
    hidden: str = "on-policy"
    gamma: float = 1.0
    loss: float = -1.0
    seat: str = "either"
    beside: InitVar[str | None] = None
    """The name of the agent that this one is compared with. It changes only how names are shown."""

    def __post_init__(self, beside: str | None) -> None:
        if not (isinstance(self.loss, Real) and abs(self.loss) <= MAX_LOSS):
            raise ValueError(
                f"loss is {quoted(self.loss)}. Use a number within ±{MAX_LOSS}, such as -1 or 0."
            )
        vars(self).update(  # The class is frozen, so plain assignment is refused.
            hidden=one_of("hidden", self.hidden, HIDDEN),
            seat=one_of("seat", self.seat, SEATS),
            gamma=discount(self.gamma),
            loss=float(self.loss) + 0.0,  # Adding zero turns −0.0 to 0.0.
            beside=beside,
        )

    @property
    def policies(self) -> tuple[str, ...]:
        """The names of the policy, its opponent and any agent that it is compared with."""
        beside = vars(self).get("beside")
        return (self.policy, self.opponent, beside) if beside else (self.policy, self.opponent)

    def plays(self, mark: str) -> bool:
        """Whether the agent ever plays with this mark, "X" or "O"."""
        return self.seat in ("either", mark.lower())


def shared_seat(seats: Iterable[str]) -> str:
    """The seat in which agents with these seats can all play: "either", "x" or "o"."""
    sides = set(seats) - {"either"}
    if len(sides) > 1:
        raise ValueError(
            "One agent plays only X and the other only O, so they have no position in common. "
            "Compare agents of the same seat."
        )
    return sides.pop() if sides else "either"
