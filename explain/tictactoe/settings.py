"""The settings that define an explanation, and their checks."""

from dataclasses import dataclass

from explain.sverl.refusals import HIDDEN as HIDDEN
from explain.sverl.refusals import discount, number, one_of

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
        vars(self).update(  # The class is frozen, so plain assignment is refused.
            hidden=one_of("hidden", self.hidden, HIDDEN),
            seat=one_of("seat", self.seat, SEATS),
            gamma=discount(self.gamma),
            loss=number(
                "loss",
                self.loss,
                lambda x: abs(x) <= MAX_LOSS,
                f"within ±{MAX_LOSS}, such as -1 or 0",
            ),
        )

    def plays(self, mark: str) -> bool:
        """Whether the agent ever plays with this mark, "X" or "O"."""
        return self.seat in ("either", mark.lower())
