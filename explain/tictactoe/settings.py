"""The settings that define an explanation, and their checks."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

from explain.sverl.options import HIDDEN as HIDDEN
from explain.sverl.options import discount
from explain.sverl.refusals import one_of, quoted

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

    def __post_init__(self) -> None:
        if not (isinstance(self.loss, Real) and abs(self.loss) <= MAX_LOSS):
            raise ValueError(
                f"loss is {quoted(self.loss)}. Use a number within ±{MAX_LOSS}, such as -1 or 0."
            )
        object.__setattr__(self, "hidden", one_of("hidden", self.hidden, HIDDEN))
        object.__setattr__(self, "seat", one_of("seat", self.seat, SEATS))
        object.__setattr__(self, "gamma", discount(self.gamma))
        object.__setattr__(self, "loss", float(self.loss) + 0.0)  # Adding zero turns −0.0 to 0.0.

    def plays(self, mark: str) -> bool:
        """Whether the agent ever has the turns of "X" or "O"."""
        return self.seat in ("either", mark.lower())


def shared_seat(seats: Iterable[str]) -> str:
    """The widest seat that agents of these seats all know."""
    sides = set(seats) - {"either"}
    if len(sides) > 1:
        raise ValueError(
            "One agent plays only X and the other only O, so they have no position in common. "
            "Compare agents of the same seat."
        )
    return sides.pop() if sides else "either"
