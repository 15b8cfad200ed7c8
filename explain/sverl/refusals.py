"""Checks of a user's settings, and the wording of the errors that refuse bad input."""

from collections.abc import Callable, Sequence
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


def number(name: str, given: object, is_good: Callable[..., bool], wanted: str) -> float:
    """A user's number as a plain float, or a ValueError that says which number is `wanted`."""
    if not (isinstance(given, Real) and is_good(given)):
        raise ValueError(f"{name} is {quoted(given)}. Use a number {wanted}.")
    return float(given) + 0.0  # Adding zero turns −0.0 to 0.0.


def discount(gamma: object) -> float:
    """The discount γ as a plain float, or a ValueError unless it is above 0 and at most 1."""
    return number("gamma", gamma, lambda x: 0 < x <= 1, "above 0 and at most 1")
