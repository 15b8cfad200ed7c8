"""An explanation as a light figure for papers, drawn in shapes and text with no bitmap.

Each function takes a result with one game, as `for_move` gives. The question is the axes' title
and the caption is their x label, so that matplotlib's own calls can replace either.
"""

from numbers import Real
from typing import Any

import numpy as np

from explain.report import display, words
from explain.report.colours import NEGATIVE, POSITIVE, scale_of
from explain.sverl.arrays import Floats
from explain.sverl.refusals import quoted
from explain.sverl.solution import Result, Solution

try:
    import matplotlib as mpl
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize
    from matplotlib.patches import Circle, FancyBboxPatch
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "plot() needs matplotlib, from the `plot` extra. Run: pip install matplotlib",
        name=error.name,
    ) from error

INK, GREY, PAPER = "#221a23", "#655c66", "#f3f0f2"
LOW, HIGH = (f"#{bytes(colour).hex()}" for colour in (NEGATIVE, POSITIVE))
COLOURS = LinearSegmentedColormap.from_list("sverl", [LOW, PAPER, HIGH], N=255)
SHADES = LinearSegmentedColormap.from_list("feature", ["#2c5fb3", "#b4acb5", "#d9700f"], N=255)
"""The colours for what a feature is. They differ from COLOURS, for what seeing it is worth."""
WHITE_INK_BELOW, WHITE_INK_ABOVE = -0.93, 0.72
"""The shares of the scale past which white is easier to read than INK."""
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
"""Users' names stay text, whatever dollar signs and backslashes they hold."""
SMALL = 0.75
"""The size of the caption and the ticks, as a share of the title's."""
LETTER_WIDTH = 0.54
"""The width of an average letter, as a share of the font's size."""


def board(result: Solution, ax: Axes | None, limit: float | None) -> Axes:
    """Draws the nine cells, each coloured by its value, on a scale from −`limit` to `limit`."""
    scale, texts = checked_limit(limit) or scale_of(result.values), words.figures(result)
    ax = _axes(ax, 3.9, 4.2 + 0.2 * len(words.caveats(result)))
    side = 0.8 * min(_points(ax))
    size, digits = _type_size(side / 16), side / (12 + words.decimals(result))
    for cell, (value, text) in enumerate(zip(result.values, texts, strict=True)):
        x, y, share = cell % 3, 2 - cell // 3, float(np.clip(value / scale, -1, 1))
        ink = ink_on(share)
        _tile(ax, x, y, 0.05, facecolor=COLOURS((share + 1) / 2), edgecolor="none")
        if cell == result.move:
            _tile(ax, x, y, 0.08, facecolor="none", edgecolor=INK, linewidth=side / 150)
        if result.state is not None:
            _mark(ax, result.state[cell], x, y + 0.13, ink, side / 70)
        below = 0 if result.state is None else 0.27
        ax.text(x, y - below, text, ha="center", va="center_baseline", color=ink, size=digits)
    ax.set(xlim=(-0.5, 2.5), ylim=(-0.5, 2.5), aspect="equal")
    ax.set_xticks(range(3), list("abc"))
    ax.set_yticks(range(3), list("123"))
    ax.tick_params(length=0, labelcolor=GREY, labelsize=SMALL * size)
    ax.spines[:].set_visible(False)
    colour_bar(ax, result, scale, SMALL * size, side)
    return _titled(ax, result, size, 1.25 * side)


def bars(result: Solution, ax: Axes | None, limit: float | None) -> Axes:
    """Draws a bar for each feature, in their own order, on an axis from −`limit` to `limit`."""
    values, names = words.significant(result), words.feature_labels(result)
    scale, texts, letters = checked_limit(limit), words.figures(result), max(map(len, names))
    height = 1.45 + 0.32 * len(names) + 0.15 * len(words.caveats(result))
    ax = _axes(ax, 4.3 + 0.075 * letters, height)
    size = _type_size(_points(ax)[0] / 24)
    width = _points(ax)[0] - 0.6 * LETTER_WIDTH * size * letters
    room = min(0.3, (max(map(len, texts)) + 2) * 0.6 * size / max(width, 1))
    low, high = _range_for(values, room) if scale is None else (-scale, scale)
    rows = range(len(names))
    ax.barh(rows, values, height=0.62, color=[HIGH if value > 0 else LOW for value in values])
    for row, value, text in zip(rows, values, texts, strict=True):
        # A figure with no room past the end of its bar goes inside it.
        inside = min(value - low if value < 0 else np.inf, high - value) < 0.9 * room * (high - low)
        rightwards = (value >= 0) != inside
        ax.annotate(
            text,
            (np.clip(value, low, high), row),
            (4 if rightwards else -4, 0),
            textcoords="offset points",
            ha="left" if rightwards else "right",
            va="center_baseline",
            color="white" if inside else INK,
            size=0.9 * size,
            annotation_clip=False,
        )
        if not low <= value <= high:
            tip = ">" if value > 0 else "<"
            ax.plot(np.clip(value, low, high), row, tip, color=INK, markersize=4, clip_on=False)
    feature_axes(ax, names, (low, high), size)
    return _titled(ax, result, size, width)


def feature_axes(ax: Axes, names: list[str], ends: tuple[float, float], size: float) -> None:
    """Styles axes that have a row for each feature, the first on top, and the values across."""
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.set(xlim=ends, ylim=(len(names) - 0.4, -0.6))
    ax.set_yticks(range(len(names)), names, **LITERAL)
    ax.locator_params(axis="x", nbins=5)
    ax.tick_params(axis="y", length=0, pad=8, labelcolor=INK, labelsize=size)
    ax.tick_params(axis="x", color=GREY, labelcolor=GREY, labelsize=SMALL * size)
    ax.xaxis.get_offset_text().set_fontsize(SMALL * size)
    ax.spines[["left", "top", "right"]].set_visible(False)
    ax.spines["bottom"].set_color(GREY)


def ink_on(share: float) -> str:
    """The colour for text on the colour of a value, which is this share of the scale."""
    return INK if WHITE_INK_BELOW < share < WHITE_INK_ABOVE else "white"


def _range_for(values: Floats, room: float) -> tuple[float, float]:
    """The ends of an axis that leaves the share `room` of itself for figures, where bars end."""
    low, high = min(values.min(), 0), max(values.max(), 0)
    spare = (high - low) * room / (1 - (2 * room if low < 0 else room))
    return (low - spare if low < 0 else 0, high + spare) if spare else (-1, 1)


def checked_limit(limit: object) -> float | None:
    """A user's `limit` as a float, or None, or a ValueError unless it is a number above 0."""
    if limit is not None and not (isinstance(limit, Real) and 0 < float(limit) < np.inf):
        raise ValueError(f"limit is {quoted(limit)}. Use a number above 0, or None.")
    return None if limit is None else float(limit)


def _axes(ax: Axes | None, width: float, height: float) -> Axes:
    """The caller's axes, or those of a new figure of this size in inches."""
    if ax is None:
        from matplotlib import pyplot  # Drawing on the caller's own axes needs no backend.

        ax = pyplot.subplots(figsize=(width, height), layout="compressed")[1]
    if not isinstance(ax, Axes):
        raise ValueError(f"ax is {quoted(ax)}. Use one matplotlib Axes, or None.")
    ax.grid(False)
    ax.set_facecolor("none")
    return ax


def _points(ax: Axes) -> tuple[float, float]:
    """The width and height of the axes."""
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


def _type_size(fits: float) -> float:
    """The style's font size, or a smaller one for a small panel."""
    return min(mpl.rcParams["font.size"], max(fits, 6))


def _tile(ax: Axes, x: float, y: float, margin: float, **style: Any) -> None:
    corner, rounded = (x - 0.42, y - 0.42), f"round,pad={margin}"
    ax.add_patch(FancyBboxPatch(corner, 0.84, 0.84, rounded, clip_on=False, **style))


def _mark(ax: Axes, mark: str, x: float, y: float, ink: str, width: float) -> None:
    if mark == "O":
        ax.add_patch(Circle((x, y), 0.18, fill=False, edgecolor=ink, linewidth=width))
    if mark == "X":
        across = np.array([-0.16, 0.16])
        for slope in 1, -1:
            ax.plot(x + across, y + slope * across, color=ink, lw=width, solid_capstyle="round")


def key(ax: Axes, colours: Colormap, labels: list[str], size: float, **style: Any) -> Axes:
    """Draws a strip of colours beside the axes, with labels for its bottom, middle and top.

    The strip runs from −1 to 1, unless `style` has a `norm`. It returns the strip's own axes.
    """
    inset, norm = ax.inset_axes((1.05, 0.01, 0.04, 0.98)), style.pop("norm", Normalize(-1, 1))
    bar = ax.figure.colorbar(ScalarMappable(norm, colours), cax=inset, **style)
    bar.solids.set(rasterized=False, edgecolor="face")  # type: ignore[union-attr]  # No seams in a PDF.
    bar.set_ticks([norm.vmin, 0, norm.vmax], labels=labels, **LITERAL)
    inset.spines[:].set_visible(False)
    inset.tick_params(length=0, labelcolor=GREY, labelsize=size)
    return inset


def colour_bar(ax: Axes, result: Result, scale: float, size: float, side: float) -> None:
    """Draws the scale beside axes that are `side` points high. It is pointed if values pass it."""
    (lowers, raises), end = words.legend(result), f"{float(f'{scale:.2g}'):g}"
    below, above = result.values.min() < -scale, result.values.max() > scale
    extend = "both" if below and above else "min" if below else "max" if above else "neither"
    norm = Normalize(-scale, scale)
    inset = key(ax, COLOURS, [f"−{end}", "0", f"+{end}"], size, norm=norm, extend=extend)
    if max(len(lowers), len(raises)) * LETTER_WIDTH * size < 0.48 * side:
        place: dict[str, Any] = {"transform": inset.transAxes, "ha": "left", "va": "center"}
        for height, text in (0.26, lowers), (0.74, raises):
            inset.text(1.5, height, text, rotation=90, color=GREY, size=0.9 * size, **place)


def _titled(ax: Axes, result: Solution, size: float, width: float) -> Axes:
    """Adds the question and the caption, both wrapped to a width in points."""
    nouns = words.vocabulary(result.settings)
    blind, full = (words.amount(result, worth) for worth in (result.baseline, result.full))
    ends = f"No {nouns['feature']} seen: {blind}. All seen: {full}."
    caption = wrapped(
        [ends, *words.caveats(result), words.setup_of(result)], width / (SMALL * size)
    )
    title = wrapped([words.question(result)], width / size)
    ax.set_title(title, size=size, color=INK, pad=8, **LITERAL)
    ax.set_xlabel(caption, size=SMALL * size, color=GREY, labelpad=6, linespacing=1.4, **LITERAL)
    _keep_on_page(ax)
    return ax


def _keep_on_page(ax: Axes) -> None:
    """Shrinks the axes to fit a caption or a long name, if the figure has no layout engine."""
    if ax.figure.figure.get_layout_engine() is None and (drawn := ax.get_tightbbox()):
        page, box = ax.figure.bbox, ax.get_position(original=True)
        overflow = np.subtract(page.min, drawn.min) / page.size + 0.015
        left, bottom = np.clip(overflow, 0, np.divide(box.size, 2))
        ax.set_position((box.x0 + left, box.y0 + bottom, box.width - left, box.height - bottom))
        ax.set_in_layout(True)  # So that a later tight_layout() still places it.


def wrapped(texts: list[str], ems: float) -> str:
    """The texts one under another, each in the fewest lines that fit, and those of even length."""
    widest, lines = max(12, int(ems / LETTER_WIDTH)), []
    for text in texts:
        breaks = display.wrapped(text, widest).count("\n")
        tries = (display.wrapped(text, width) for width in range(12, widest + 1))
        lines.append(next(each for each in tries if each.count("\n") <= breaks))
    return "\n".join(lines)
