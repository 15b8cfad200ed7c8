"""The words around a plot. When a figure has several plots, what they share is said once."""

from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine

from explain.report import display, words
from explain.sverl.solution import Result

INK, GREY = "#221a23", "#655c66"
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
"""Users' names stay text, whatever dollar signs and backslashes they hold."""
CAPTION: dict[str, Any] = {"color": GREY, "linespacing": 1.4, "gid": "caption", **LITERAL}
SMALL = 0.75
"""The size of the caption and the ticks, as a share of the title's."""
LETTER_WIDTH = 0.54
"""The width of an average letter, as a share of the font's size."""


class Panel(Artist):
    """A result that has been plotted. It stays unseen in its axes, for later plots to find."""

    def __init__(self, ax: Axes, result: Result, lead: str, size: float, width: float) -> None:
        """Adds the question as the title. Text is `size` points high, and wrapped to `width`.

        `lead` is the first line of the caption, which `write_captions` adds.
        """
        super().__init__()
        self.ax, self.result, self.lead, self.size, self.ems = ax, result, lead, size, width / size
        self.caption = ""
        ax.add_artist(self).set(visible=False)
        title = wrapped(words.question(result), self.ems)
        ax.set_title(title, size=size, color=INK, pad=8, **LITERAL)
        ax.set_xlabel("", size=SMALL * size, labelpad=6, **CAPTION)


def panels_beside(ax: Axes) -> list[Any]:
    """Every `Panel` in the same figure as these axes, in the order of the figure's axes."""
    return ax.figure.findobj(lambda each: isinstance(each, Panel) and each.figure is ax.figure)


def write_captions(ax: Axes) -> Axes:
    """Puts what is true of all the panels under the figure, and the rest under each panel.

    A label that the user has written stays.
    """
    figure, panels, shared = ax.figure, panels_beside(ax), set[str]()
    is_free = not figure.get_supxlabel() or any(t.get_gid() == "caption" for t in figure.texts)
    if len(panels) > 1 and is_free:
        shared = set.intersection(*(_facts(each.result) for each in panels))
        result, size = panels[0].result, panels[0].size
        ems = 0.95 * figure.bbox.width * 72 / figure.dpi / size
        text = caption(result, "", ems, without=_facts(result) - shared)
        figure.supxlabel(f"\n{text}", size=SMALL * size, **CAPTION)
    for panel in panels:
        if panel.ax.get_xlabel() == panel.caption:
            panel.caption = caption(panel.result, panel.lead, panel.ems, without=shared)
            panel.ax.xaxis.label.set_text(panel.caption)
    if figure.figure.get_layout_engine() is None:
        _make_room(ax)
    return ax


def caption(result: Result, lead: str, ems: float, without: Collection[str] = ()) -> str:
    """A first line, the caveats and the settings, for a width of `ems` times the title's size."""
    settings = [item for item in words.setup_of(result).split(" · ") if item not in without]
    lines = [lead, *words.caveats(result), " · ".join(settings)]
    return "\n".join(wrapped(line, ems / SMALL) for line in lines if line and line not in without)


def wrapped(text: str, ems: float) -> str:
    """The text in the fewest lines that fit, made as even in length as they can be."""
    widths = range(12, max(12, int(ems / LETTER_WIDTH)) + 1)
    return min((display.wrapped(text, width) for width in widths), key=lambda t: t.count("\n"))


def _make_room(ax: Axes) -> None:
    """Fits the text on a page that has no layout engine to do it.

    One plain grid is laid out once. On any other page, these axes shrink and the others stay.
    """
    page, grid = ax.figure.figure, ax.get_gridspec()
    if grid and ax.figure is page and all(each.get_gridspec() is grid for each in page.axes):
        ConstrainedLayoutEngine(compress=True).execute(page)
    elif drawn := ax.get_tightbbox():
        edge, box = ax.figure.bbox, ax.get_position(original=True)
        overflow = np.subtract([edge.min, drawn.max], [drawn.min, edge.max]) / edge.size + 0.015
        before, after = np.clip(overflow, 0, np.outer([0.65, 0.25], box.size))  # Some must remain.
        ax.set_position((*(box.min + before), *(box.size - before - after)))
        ax.set_in_layout(True)  # So that a later tight_layout() still places it.


def _facts(result: Result) -> set[str]:
    """Each of a result's caveats and settings, in the words of its caption."""
    return {*words.caveats(result), *words.setup_of(result).split(" · ")}
