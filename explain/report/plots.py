"""Results as light figures for papers, drawn in shapes and text with no bitmap.

Each function takes a result with one game for each state, as `one_game` gives. `limit` fixes the
scale at ±`limit`. Sizes of figures are in inches, and sizes of text are in points.
"""

from typing import Any

import numpy as np

from explain.report import words
from explain.report.colours import NEGATIVE, POSITIVE, scale_of
from explain.sverl.arrays import Floats, ranks
from explain.sverl.refusals import number, quoted
from explain.sverl.solution import Result, Solution, Solutions

try:
    from matplotlib import cm, colors, patches, pyplot
    from matplotlib.axes import Axes

    from explain.report import captions
    from explain.report.captions import CAPTION, GREY, INK, LETTER_WIDTH, LITERAL, SMALL, Panel
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "plot() needs matplotlib, from the `plot` extra. Run: pip install matplotlib",
        name=error.name,
    ) from error

PAPER = "#f3f0f2"
LOW, HIGH = (f"#{bytes(colour).hex()}" for colour in (NEGATIVE, POSITIVE))
COLOURS = colors.LinearSegmentedColormap.from_list("sverl", [LOW, PAPER, HIGH], N=255)
SHADES = colors.LinearSegmentedColormap.from_list(
    "feature", ["#2c5fb3", "#b4acb5", "#d9700f"], N=255
)
"""The colours for what a feature is. They differ from COLOURS, for what seeing it is worth."""
FAINT = 0.25
"""The opacity of an arrow or a dot in a state that the agent never meets."""
MAX_TICKS = 12


class Board(Panel):
    """The panel of a board. It can be coloured again, since a later board may widen the scale."""

    limit: float | None
    cells: list[tuple[patches.Patch, list[Any]]]
    """Each cell's tile, with the figure and the mark that are on it."""


def board(result: Solution, ax: Axes | None, limit: float | None) -> Axes:
    """Draws the nine cells, each coloured by its value. The move that is explained is outlined.

    The boards of a figure that have the same `limit` share one scale, and one colour bar.
    """
    limit, ax = _checked(limit), _axes(ax, 3.9, 4.2 + 0.2 * len(words.caveats(result)))
    side = 0.8 * min(_points(ax))
    size, digit_size = _font_size(side / 16), side / (12 + words.decimals(result))
    panel = Board(ax, result, _both_ends(result), size, 1.25 * side)
    panel.limit, panel.cells = limit, []
    for cell, text in enumerate(words.figures(result)):
        x, y = cell % 3, 2 - cell // 3
        tile = patches.FancyBboxPatch((x - 0.42, y - 0.42), 0.84, 0.84, "round,pad=0.05")
        tile.set(ec=INK if cell == result.move else "none", lw=side / 80, clip_on=False)
        height = y - 0.27 if result.state else y
        inked: list[Any] = [
            ax.text(x, height, text, ha="center", va="center_baseline", size=digit_size)
        ]
        if result.state and result.state[cell] != ".":
            marker = result.state[cell].lower()  # matplotlib's cross is "x", and its ring is "o".
            inked += ax.plot(x, y + 0.13, marker, ms=side / 8.5, mew=side / 70, mfc="none")
        panel.cells.append((ax.add_patch(tile), inked))
    ax.set(xlim=(-0.5, 2.5), ylim=(-0.5, 2.5), aspect="equal")
    ax.set_xticks(range(3), list("abc"))
    ax.set_yticks(range(3), list("123"))
    _frameless(ax, size)
    boards = [each for each in captions.panels_beside(ax) if isinstance(each, Board)]
    _colour([each for each in boards if each.limit == limit], limit, side)
    return captions.write_captions(ax)


def _colour(boards: list[Board], limit: float | None, side: float) -> None:
    """Colours these boards on one scale, whose colour bar goes beside the last of them."""
    scale = limit or max(scale_of(each.result.values) for each in boards)
    for each in boards:
        for (tile, inked), share in zip(each.cells, each.result.values / scale, strict=True):
            tile.set_facecolor(COLOURS((share + 1) / 2))
            pyplot.setp(inked, color=_ink_on(share))
        for old_bar in [child for child in each.ax.child_axes if child.get_gid() == "key"]:
            old_bar.remove()
    _colour_bar(boards[-1].ax, [each.result for each in boards], scale, boards[-1].size, side)


def bars(result: Solution, ax: Axes | None, limit: float | None) -> Axes:
    """Draws a row for each feature: its name, its bar, and then its figure."""
    values, names = words.significant(result), words.feature_labels(result)
    limit, letters = _checked(limit), max(map(len, names))
    height = 1.45 + 0.32 * len(names) + 0.15 * len(words.caveats(result))
    ax = _axes(ax, 4.8 + 0.075 * letters, height)
    size = _font_size(_points(ax)[0] / 24)
    for row, (value, text) in enumerate(zip(values, words.figures(result), strict=True)):
        ax.barh(row, value, height=0.62, color=HIGH if value > 0 else LOW)
        ax.annotate(
            text, (1.04, row), xycoords=ax.get_yaxis_transform(), va="center", size=size, color=INK
        )
        if limit and abs(value) > limit:
            tip = ">" if value > 0 else "<"
            ax.plot(np.sign(value) * limit, row, tip, color=INK, markersize=4, clip_on=False)
    _feature_rows(ax, names, limit, size)
    width = _points(ax)[0] - 0.6 * LETTER_WIDTH * size * letters
    Panel(ax, result, _both_ends(result), size, width)
    return captions.write_captions(ax)


def spread(table: Solutions, limit: float | None) -> list[Axes]:
    """Draws a row of dots for each feature, one for each state, coloured by what the feature is.

    As in the summary plot of `shap`, the feature with the largest mean size of value is on top.
    That mean is over the states that the agent meets.
    """
    values, limit = words.significant(table), _checked(limit)
    order = np.argsort(-abs(values[table.met]).mean(axis=0).round(12), kind="stable")
    ax = _axes(None, 6.4, 1.1 + max(1.5, 0.42 * len(order)) + 0.15 * len(table.caveats))
    size, dot = _font_size(), np.clip(2000 / len(values), 4, 24)
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(values))
    drawn = np.argsort(table.met, kind="stable")  # The states that the agent meets go on top.
    for row, feature in enumerate(order):
        x = values[drawn, feature].clip(-limit, limit) if limit else values[drawn, feature]
        shades = ranks(table.features[drawn, feature])
        dots = ax.scatter(x, row + jitter[drawn], dot, shades / max(shades.max(), 1), cmap=SHADES)
        dots.set(clim=(0, 1), alpha=np.where(table.met[drawn], 1, FAINT), lw=0, clip_on=False)
    _feature_rows(ax, [words.as_word(table.feature_names[each]) for each in order], limit, size)
    is_board = words.is_tictactoe(table.settings)
    ends = ["theirs", "empty", "its own"] if is_board else ["lowest", "", "highest"]
    _key(ax, SHADES, 1, ends, size)
    legend = "A dot for each {state}, coloured by what the {feature} is there. Faint: never met."
    Panel(ax, table, words.filled(legend, table), size, _points(ax)[0])
    return [captions.write_captions(ax)]


def maps(table: Solutions, limit: float | None) -> list[Axes]:
    """Draws a map for each of two features, on one colour scale, with the policy's arrows.

    The first feature runs down and the second across, as rows and columns do. If they are named x
    and y, then x runs across and y runs up.
    """
    assert table.arrows is not None
    values, names = words.significant(table), [words.as_word(n) for n in table.feature_names]
    scale, size = _checked(limit) or float(abs(values).max()) or 1.0, _font_size()
    y_is_up = sorted(name.lower() for name in names) == ["x", "y"]
    across = 0 if y_is_up and names[0].lower() == "x" else 1
    x_ticks, x = np.unique(table.features[:, across], return_inverse=True)
    y_ticks, y = np.unique(table.features[:, 1 - across], return_inverse=True)

    square = min(0.6, 3.4 / len(x_ticks), 3.4 / len(y_ticks))
    width, height = max(5.5, 2 * square * len(x_ticks) + 2), square * len(y_ticks)
    legend = "Arrows: the policy, faint in states that it never meets. Gaps: walls and ends."
    ems = 68 * width / size
    title, caption = (
        captions.wrapped(words.question(table), ems),
        captions.caption(table, legend, ems),
    )
    text_height = 1.4 + 0.17 * (title + caption).count("\n")
    figure, axes = pyplot.subplots(1, 2, figsize=(width, height + text_height), layout="compressed")
    figure.suptitle(title, size=size, color=INK, **LITERAL)
    figure.supxlabel(caption, size=SMALL * size, **CAPTION)

    # A likelier action has a longer arrow. A state's only arrow is centred on its square.
    state, action = np.nonzero(table.arrows.any(axis=2))
    ways = table.arrows[state, action][:, [across, 1 - across]]
    chances = np.hypot(*ways.T)[:, None]
    arrows = 0.55 * ways / np.sqrt(chances)
    tails = np.column_stack([x, y])[state] - np.where(chances > 0.99, arrows / 2, 0)
    for ax, name, shares in zip(axes, names, values.T / scale, strict=True):
        grid = np.full((len(y_ticks), len(x_ticks)), np.nan)
        grid[y, x] = shares
        edges = (np.arange(count + 1) - 0.5 for count in grid.shape[::-1])
        ax.pcolormesh(*edges, grid, cmap=COLOURS, vmin=-1, vmax=1, ec="white", lw=2 * square)
        inks = [(_ink_on(shares[s]), 1 if table.met[s] else FAINT) for s in state]
        ax.quiver(
            *tails.T,
            *arrows.T,
            color=inks,
            angles="xy",
            scale=1,
            units="xy",
            width=0.05,
            headwidth=4,
            minlength=0,
        )
        for axis, ticks, feature in (ax.xaxis, x_ticks, across), (ax.yaxis, y_ticks, 1 - across):
            places = range(0, len(ticks), 1 + (len(ticks) - 1) // MAX_TICKS)
            axis.set_ticks(places, [words.as_word(ticks[place].item()) for place in places])
            axis.set_label_text(names[feature], size=SMALL * size, color=GREY, **LITERAL)
        ax.yaxis.set_inverted(not y_is_up)
        ax.set_title(f"Seeing {name}", size=0.9 * size, color=INK, **LITERAL)
        ax.set_aspect("equal")
        _frameless(ax, size)
    _colour_bar(axes[-1], [table], scale, size, 72 * (height + 0.6))
    return list(axes)


def _checked(limit: object) -> float | None:
    """A user's `limit` as a float, or None, or a ValueError unless it is a number above 0."""
    return None if limit is None else number("limit", limit, lambda x: 0 < x < np.inf, "above 0")


def _axes(ax: Axes | None, width: float, height: float) -> Axes:
    """The caller's axes, or those of a new figure of this size."""
    if ax is None:
        ax = pyplot.subplots(figsize=(width, height), layout="compressed")[1]
    if not isinstance(ax, Axes):
        raise ValueError(f"ax is {quoted(ax)}. Use one matplotlib Axes, or None.")
    ax.grid(False)
    ax.set_facecolor("none")
    return ax


def _points(ax: Axes) -> Floats:
    """The width and height of the axes, in points, before any layout has moved them."""
    slot, page = ax.get_subplotspec(), np.multiply(ax.figure.bbox.size, 72 / ax.figure.dpi)
    return page * (slot.get_position(ax.figure.figure) if slot else ax.get_position()).size


def _font_size(fits: float = np.inf) -> float:
    """The font size of the user's style, or the size that `fits` a small panel."""
    return min(pyplot.rcParams["font.size"], max(fits, 6))


def _ink_on(share: float) -> str:
    """The colour that is easiest to read on that of a value, which is this share of the scale."""
    return INK if -0.93 < share < 0.72 else "white"


def _frameless(ax: Axes, size: float) -> None:
    """Removes the frame and the tick marks, and makes the ticks' labels small and grey."""
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0, labelcolor=GREY, labelsize=SMALL * size)


def _feature_rows(ax: Axes, names: list[str], limit: float | None, size: float) -> None:
    """Styles axes that have a row for each feature, the first on top, and the values across."""
    _frameless(ax, size)
    ax.spines["bottom"].set(visible=True, color=GREY)
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.set(xlim=(-limit, limit) if limit else ax.get_xlim(), ylim=(len(names) - 0.4, -0.6))
    ax.set_yticks(range(len(names)), names, color=INK, size=size, **LITERAL)
    ax.locator_params(axis="x", nbins=5)
    ax.tick_params(axis="x", length=3, color=GREY)


def _key(
    ax: Axes,
    colours: colors.Colormap,
    scale: float,
    labels: list[str],
    size: float,
    extend: str = "neither",
) -> Axes:
    """Draws a strip of colours from −`scale` to `scale` beside the axes, and returns its own axes.

    The `labels` are for its bottom, middle and top. `extend` says which ends are arrowheads.
    """
    inset = ax.inset_axes((1.05, 0.01, 0.04, 0.98), gid="key")
    strip = cm.ScalarMappable(colors.Normalize(-scale, scale), colours)
    bar = ax.figure.colorbar(strip, cax=inset, extend=extend)
    bar.solids.set(rasterized=False, edgecolor="face")  # type: ignore[union-attr]  # No seams in a PDF.
    bar.set_ticks([-scale, 0, scale], labels=labels, **LITERAL)
    _frameless(inset, size)
    return inset


def _colour_bar(ax: Axes, results: list[Result], scale: float, size: float, side: float) -> None:
    """Draws the scale beside axes that are `side` points high. An end that is passed is pointed."""
    values, end = np.array([each.values for each in results]), f"{float(f'{scale:.2g}'):g}"
    (lowers, raises), *other_legends = {words.legend(each) for each in results}
    below, above = values.min() < -scale, values.max() > scale
    extend = {(True, True): "both", (True, False): "min", (False, True): "max"}.get(
        (below, above), "neither"
    )
    inset = _key(ax, COLOURS, scale, [f"−{end}", "0", f"+{end}"], size, extend)
    length = max(len(lowers), len(raises)) * LETTER_WIDTH * SMALL * size
    if length < 0.48 * side and not other_legends:
        for height, text in (0.26, lowers), (0.74, raises):
            inset.text(
                1.5,
                height,
                text,
                transform=inset.transAxes,
                va="center",
                rotation=90,
                color=GREY,
                size=0.9 * SMALL * size,
            )


def _both_ends(result: Solution) -> str:
    """The first line of a caption: v(C) with no feature seen, and with all."""
    blind, full = (words.amount(result, worth) for worth in (result.baseline, result.full))
    mean = "On average over the visited {state}s. " if result.state is None else ""
    ends = "No {feature} seen: {blind}. All seen: {full}."
    return words.filled(mean + ends, result, blind=blind, full=full)
