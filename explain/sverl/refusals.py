"""Checks of a user's settings, and the wording of the errors that refuse bad input."""

from collections.abc import Sequence
from numbers import Real

HIDDEN = ("on-policy", "uniform")
"""The ways to average over hidden features: as the agent meets them, or evenly."""


def quoted(value: object, limit: int = 60) -> str:
    """The value as an error message shows it: on one line, and cut short if it is long."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def one_of(kind: str, name: object, known: Sequence[str], otherwise: str = "") -> str:
    """The known name that `name` spells, in either case, or a ValueError with a suggestion."""
    typed = name.strip().lower() if isinstance(name, str) else ""
    if typed in known:
        return typed
    import difflib  # Only a misspelling pays for this import.

    close = difflib.get_close_matches(typed[:60], known, n=1, cutoff=0.5)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise ValueError(f"Unknown {kind} {quoted(name)}.{hint} Use {', '.join(known)}{otherwise}.")


def discount(gamma: object) -> float:
    """The discount γ as a plain float, or a ValueError unless it is above 0 and at most 1."""
    if not (isinstance(gamma, Real) and 0 < float(gamma) <= 1):
        raise ValueError(f"gamma is {quoted(gamma)}. Use a number above 0 and at most 1.")
    return float(gamma)
