"""Numbers as people read them."""

from functools import lru_cache

import numpy as np

from explain.sverl.arrays import Floats

NOISE_DIGITS = 9
MAX_DECIMALS = 5


def denoised(values: Floats) -> Floats:
    """The values rounded to nine decimals, so that rounding error cannot tell equal ones apart."""
    return values.round(NOISE_DIGITS)


def decimals_for(values: Floats) -> int:
    """How many decimals a set of values is shown with: two, and more when all are small.

    >>> [decimals_for(np.array([small, 0])) for small in (0.3, 0.03, -0.003, 1e-17)]
    [2, 3, 4, 2]
    """
    largest = round(float(abs(values).max()), NOISE_DIGITS)
    if not shown(largest, MAX_DECIMALS):
        return 2
    return next((d for d in range(2, MAX_DECIMALS) if largest >= 5 / 10**d), MAX_DECIMALS)


@lru_cache(maxsize=256)  # One screen asks about the same few values many times.
def shown(value: float, decimals: int = 2) -> float:
    """A value rounded as it is shown: to `decimals`, or to fewer if it is 10 or more."""
    value = round(float(value), NOISE_DIGITS)
    return round(value, _room(value, decimals))


@lru_cache(maxsize=256)
def signed(value: float, decimals: int = 2) -> str:
    """A number as text with its sign. One that rounds to zero has no sign.

    >>> signed(0.281), signed(-0.5), signed(-0.001), signed(-0.001, 3)
    ('+0.28', '−0.50', '0.00', '−0.001')
    """
    value = shown(value, decimals)
    text = f"{abs(value):.{_room(value, decimals)}f}"
    return f"+{text}" if value > 0 else f"−{text}" if value < 0 else text


def percent(chance: float, decimals: int = 0) -> str:
    """A chance as a percentage. It is 0% only if impossible, and 100% only if certain.

    >>> percent(1 / 6), percent(0.001), percent(0.999), percent(1.0)
    ('17%', '<1%', '>99%', '100%')
    """
    exact, step = round(float(100 * chance), NOISE_DIGITS), 10.0**-decimals
    if exact in (0, 100):
        return f"{exact:.0f}%"
    side = "<" if exact < step else ">" if exact > 100 - step else ""
    return f"{side}{min(max(exact, step), 100 - step):.{decimals}f}%"


def largest_first(values: Floats) -> list[int]:
    """The indices of the values from the largest to the smallest in size. Ties keep their order."""
    return np.argsort(-abs(denoised(values)), kind="stable").tolist()


def _room(value: float, decimals: int) -> int:
    """Large values give up decimals, so that a figure stays as wide as the others."""
    fewer = 2 if abs(value) >= 100 else 1 if abs(value) >= 10 else 0
    return max(0, decimals - fewer)
