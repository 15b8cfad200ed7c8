"""The colour of a value, shared by the game, the terminal and notebooks."""

from explain.sverl.arrays import Floats

Colour = tuple[int, int, int]

NEUTRAL: Colour = (0x3A, 0x2B, 0x3B)
NEGATIVE: Colour = (0xBC, 0x4A, 0x9B)
POSITIVE: Colour = (0x0C, 0x74, 0x75)
SCALE_FLOOR = 0.1


def scale_of(values: Floats) -> float:
    """The value that gets the full colour. The floor keeps tiny values from looking important."""
    return max(SCALE_FLOOR, float(abs(values).max()))


def mix(start: Colour, end: Colour, share: float) -> Colour:
    """The colour that lies `share` of the way from one to the other."""
    red, green, blue = [round(a + (b - a) * share) for a, b in zip(start, end, strict=True)]
    return red, green, blue


def colour_of(strength: float) -> Colour:
    """The colour of a value from −1 to 1. White text has a contrast of 4.5:1 on all of them."""
    return mix(NEUTRAL, POSITIVE if strength > 0 else NEGATIVE, abs(strength))
