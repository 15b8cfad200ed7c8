"""A screen as a screen reader gets it: a tree of parts, each with a role, a text and a place."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from .shapes import Area

PartRole = Literal[
    "title",  # The heading of the whole screen, or of a dialog.
    "heading",
    "paragraph",
    "table",
    "button",
    "choice",  # A button that is one of several, and is lit if it is in force.
    "tab",
    "group",
    "tablist",
    "tabpanel",
    "region",
    "dialog",
    "scroller",
]
CONTROLS = ("button", "choice", "tab")
TITLE, PANEL = "", "panel"
"""The names of the two parts that can hold the focus without being controls."""


class Part(NamedTuple):
    """One item of an outline. The page gets its fields in this order: see page/outline.js."""

    role: PartRole
    text: str = ""
    """What it says or, if it holds other parts or rows, what it is called."""
    area: Area = (0, 0, 0, 0)
    """Where it is in pixels, if nothing is scrolled."""
    name: str | None = None
    """What `State.focus` calls it, if it can have the focus. A control has its target's name."""
    lit: bool = False
    enabled: bool = True
    parts: "Sequence[Part]" = ()
    rows: Sequence[Sequence[str]] = ()
    """A table's. The first row and the first column are headings."""
    scroll: tuple[int, int] = (0, 0)
    """How many pixels a scroller has scrolled, and how many it can."""

    @property
    def words(self) -> str:
        """Its text, its figures or the choice that it holds, as whole sentences."""
        if self.rows:
            (title, *heads), *rows = self.rows
            return " ".join(
                f"{title} {name}: {', '.join(map(' '.join, zip(heads, figures, strict=True)))}."
                for name, *figures in rows
            )
        if self.role in ("title", "heading", "paragraph"):
            return f"{self.text}." if self.text[-1:].isalnum() else self.text
        chosen = [part.text for part in self.parts if part.role == "choice" and part.lit]
        return f"{self.text.rstrip('.')}: {chosen[0]}." if chosen and self.text else ""


def flatten(parts: Iterable[Part]) -> Iterator[Part]:
    """The parts and all that they hold, in reading order."""
    for part in parts:
        yield part
        if part.parts:
            yield from flatten(part.parts)


def find(name: str, parts: Iterable[Part]) -> Part | None:
    """The part with this name, however deep it lies."""
    return next((part for part in flatten(parts) if part.name == name), None)


def sentences(parts: Iterable[Part]) -> list[str]:
    """What the parts say, without their buttons."""
    return [words for part in flatten(parts) if part.role not in CONTROLS and (words := part.words)]
