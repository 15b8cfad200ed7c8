"""The settings that every environment has, and their checks."""

from numbers import Real

from explain.sverl.refusals import quoted

HIDDEN = ("on-policy", "uniform")


def discount(gamma: object) -> float:
    """γ as a plain float."""
    if not (isinstance(gamma, Real) and 0 < float(gamma) <= 1):
        raise ValueError(f"gamma is {quoted(gamma)}. Use a number above 0 and at most 1.")
    return float(gamma)
