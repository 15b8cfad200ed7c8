"""How cells, counts and switches are spelt in a link. A wrong spelling is a ValueError."""

from explain import CELL_NAMES
from explain.sverl.refusals import one_of


def spell(*cells: int | None) -> str:
    """Such as "a1b2"."""
    return "".join(CELL_NAMES[cell] for cell in cells if cell is not None)


def read_cell(text: str) -> int:
    """The cell of this name."""
    return CELL_NAMES.index(one_of("cell", text, CELL_NAMES))


def read_cells(text: str) -> list[int]:
    """Undoes `spell`."""
    return [read_cell(text[start : start + 2]) for start in range(0, len(text), 2)]


def read_count(key: str, text: str, least: int, most: int) -> int:
    """A whole number in a range."""
    return int(one_of(key, text, [str(count) for count in range(least, most + 1)]))


def is_on(key: str, text: str) -> bool:
    """Whether a switch is "on", and not "off"."""
    return one_of(key, text, ("on", "off")) == "on"
