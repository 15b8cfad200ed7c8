"""The kinds of array that the package passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


def ranks(column: NDArray[np.generic]) -> Indices:
    """Each item's place among the different values of an array, in order. Numbers precede text.

    >>> ranks(np.array([7, "left", 0.5, 7], dtype=object)).tolist()
    [1, 2, 0, 1]
    """
    known = sorted(set(column.tolist()), key=lambda item: (isinstance(item, str), item))
    places = {item: place for place, item in enumerate(known)}
    return np.array([places[item] for item in column.tolist()], dtype=np.intp)
