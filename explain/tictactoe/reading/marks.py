"""What a file's symbols stand for: which is the empty cell, and which are the players' marks."""

import numpy as np
from numpy.typing import NDArray

Marks = NDArray[np.int8]
"""+1 for one player's mark (X, or 1), −1 for the other's, and 0 for none."""


def marks_of(symbols: NDArray[np.uint8]) -> tuple[Marks, dict[str, int]]:
    """The (m, 9) marks, and the sign of each player's symbol."""
    symbols = _without_cell_numbers(symbols)
    present = set(map(chr, np.flatnonzero(np.bincount(symbols.ravel())).tolist()))
    if present & {"X", "O"}:
        others = present - {"X", "O"}
        zero_is_o = "0" in others and len(others) > 1  # Otherwise it is the empty cell.
        if len(others) > 1 + zero_is_o:
            raise _stray(symbols, others - {".", "0"})
        return _marks(symbols, "X", "O0" if zero_is_o else "O"), {"X": 1, "O": -1}
    if len(present) > 3 or (len(present) > 1 and not present <= set(".012N")):
        raise _stray(symbols, present - set(".01"))

    choices = []
    for empty in [symbol for symbol in ".02N1" if symbol in present] or present:
        first, second = [
            symbol for symbol in "012NXO" if symbol in (present - {empty}) | set("XO")
        ][:2]
        choices.append((_marks(symbols, first, second), {first: 1, second: -1}))
        if empty == ".":
            break
    # The empty cell is the symbol that leaves the other two taking turns.
    return next((c for c in choices if abs(c[0].sum(axis=1)).max() <= 1), choices[0])


def _marks(symbols: NDArray[np.uint8], first: str, second: str) -> Marks:
    signs = np.zeros(256, dtype=np.int8)
    signs[list(first.encode())], signs[list(second.encode())] = 1, -1
    return signs[symbols]


def _without_cell_numbers(symbols: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """In boards such as X23456789, an empty cell is its own number."""
    if ((symbols > ord("2")) & (symbols <= ord("9"))).any():
        for first in b"10":
            numbers = (symbols >= first) & (symbols <= ord("9"))
            if not (numbers & (symbols != np.arange(first, first + 9, dtype=np.uint8))).any():
                return np.where(numbers, np.uint8(ord(".")), symbols)
    return symbols


def _stray(symbols: NDArray[np.uint8], suspects: set[str]) -> ValueError:
    rarest = min(sorted(suspects), key=lambda symbol: np.count_nonzero(symbols == ord(symbol)))
    board = symbols[(symbols == ord(rarest)).any(axis=1).argmax()].tobytes().decode()
    return ValueError(
        f"Board {board!r} holds {rarest!r}. Write boards with X, O and one sign for an empty "
        "cell, or with three of the numbers 0, 1, 2 and -1."
    )
