"""Numbers as people read them."""

import numpy as np

from explain.sverl.arrays import Floats

NOISE_DIGITS = 9


def settled(values: Floats) -> Floats:
    """Without the rounding noise that would tell equal values apart."""
    return values.round(NOISE_DIGITS)


def shown(value: float) -> float:
    """The number that `signed` writes: two decimals, and fewer from 10 up."""
    value = round(float(value), NOISE_DIGITS)
    return round(value, _decimals(value))


def signed(value: float) -> str:
    """With its sign, unless it rounds to zero.

    >>> signed(0.281), signed(-0.5), signed(-0.001)
    ('+0.28', '−0.50', '0.00')
    """
    value = shown(value)
    return f"{value:+.{_decimals(value)}f}".replace("-", "−") if value else "0.00"


def percent(chance: float, decimals: int = 0) -> str:
    """Never 0% for what can happen, or 100% for what can fail to.

    >>> percent(1 / 6), percent(0.001), percent(0.999), percent(1.0)
    ('17%', '<1%', '>99%', '100%')
    """
    exact, step = round(float(100 * chance), NOISE_DIGITS), 10.0**-decimals
    if exact in (0, 100):
        return f"{exact:.0f}%"
    side = "<" if exact < step else ">" if exact > 100 - step else ""
    return f"{side}{min(max(exact, step), 100 - step):.{decimals}f}%"


def largest_first(values: Floats) -> list[int]:
    """The indices by size, whatever the sign. Ties keep their order."""
    return np.argsort(-abs(settled(values)), kind="stable").tolist()


def _decimals(value: float) -> int:
    return 2 if abs(value) < 10 else 1 if abs(value) < 100 else 0
