"""The values of all states in one figure. Each function takes a table with one game a state."""

from typing import TYPE_CHECKING, Any

import numpy as np

from explain.report import plots, words
from explain.report.plots import GREY, INK, LITERAL, SMALL
from explain.sverl.solution import Solutions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZE = 10
"""The size of the title, in points."""
FAINT = 0.25
"""The opacity of an arrow or a dot in a state that the agent never meets."""
MAX_TICKS = 12


def maps(table: Solutions, limit: float | None) -> "list[Axes]":
    """Draws a map for each of two features, on one colour scale, with the policy's arrows.

    The first feature runs down and the second across, as rows and columns do. If they are named x
    and y, then x runs across and y runs up.
    """
    assert table.arrows is not None
    values, names = words.significant(table), [words.as_word(n) for n in table.feature_names]
    scale = plots.checked_limit(limit) or float(abs(values).max()) or 1.0
    y_is_up = sorted(name.lower() for name in names) == ["x", "y"]
    across = 0 if y_is_up and names[0].lower() == "x" else 1
    (x_ticks, x), (y_ticks, y) = (
        np.unique(table.features[:, feature], return_inverse=True)
        for feature in (across, 1 - across)
    )
    square = min(0.6, 3.4 / len(x_ticks), 3.4 / len(y_ticks))  # In inches.
    width, height = max(5.5, 2 * square * len(x_ticks) + 2), square * len(y_ticks)
    legend = "Arrows: the policy, faint in states that it never meets. Gaps: walls and ends."
    axes = _figure(table, 2, width, height + 0.6, legend)
    state, action = np.nonzero(table.arrows.any(axis=2))
    # An arrow's length shows its chance. A shared one starts in the middle of its square.
    arrows = table.arrows[state, action][:, [across, 1 - across]]
    chances = np.hypot(*arrows.T)[:, None]
    arrows = 0.55 * arrows / np.sqrt(chances)
    tails = np.column_stack([x, y])[state] - np.where(chances > 0.99, arrows / 2, 0)
    for ax, name, shares in zip(axes, names, values.T / scale, strict=True):
        grid = np.full((len(y_ticks), len(x_ticks)), np.nan)
        grid[y, x] = shares
        edges = (np.arange(count + 1) - 0.5 for count in grid.shape[::-1])
        ax.pcolormesh(*edges, grid, cmap=plots.COLOURS, vmin=-1, vmax=1, ec="white", lw=2 * square)
        inks = [(plots.ink_on(shares[s]), 1 if table.met[s] else FAINT) for s in state]
        style: dict[str, Any] = {"units": "xy", "width": 0.05, "headwidth": 4, "minlength": 0}
        ax.quiver(*tails.T, *arrows.T, color=inks, angles="xy", scale=1, **style)
        for axis, ticks, feature in (ax.xaxis, x_ticks, across), (ax.yaxis, y_ticks, 1 - across):
            places = range(0, len(ticks), 1 + (len(ticks) - 1) // MAX_TICKS)
            axis.set_ticks(places, [words.as_word(ticks[place].item()) for place in places])
            axis.set_label_text(names[feature], size=SMALL * SIZE, color=GREY, **LITERAL)
        ax.yaxis.set_inverted(not y_is_up)
        ax.set_title(f"Seeing {name}", size=0.9 * SIZE, color=INK, **LITERAL)
        ax.set_aspect("equal")
        ax.tick_params(length=0, labelcolor=GREY, labelsize=SMALL * SIZE)
        ax.spines[:].set_visible(False)
    plots.colour_bar(axes[-1], table, scale, SMALL * SIZE, 72 * height)
    return axes


def spread(table: Solutions, limit: float | None) -> "list[Axes]":
    """Draws a row of dots for each feature, one for each state, coloured by what the feature is.

    The feature with the largest mean size of value is on top, as in the summary plot of `shap`.
    """
    values, limit = words.significant(table), plots.checked_limit(limit)
    margin = 0.04 * abs(values).max() or 1
    low, high = (-limit, limit) if limit else (values.min(initial=0), values.max(initial=0))
    order = np.argsort(-abs(values).mean(axis=0).round(12), kind="stable")
    legend = "A dot for each {state}, coloured by what the {feature} is there. Faint: never met."
    legend = legend.format_map(words.vocabulary(table.settings))
    (ax,) = _figure(table, 1, 6.4, max(1.5, 0.42 * len(order)), legend)
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(values))
    drawn = np.argsort(table.met, kind="stable")  # The states that it meets go on top.
    for row, feature in enumerate(order):
        places = np.clip(values[drawn, feature], low, high), row + jitter[drawn]
        shades, opacity = _ranks(table.features[:, feature]), np.where(table.met, 1, FAINT)
        style: dict[str, Any] = {
            "cmap": plots.SHADES,
            "vmin": 0,
            "vmax": 1,
            "linewidths": 0,
            "clip_on": False,
        }
        size = np.clip(2000 / len(values), 4, 24)
        ax.scatter(*places, size, shades[drawn], alpha=opacity[drawn], **style)
    names = [words.as_word(table.feature_names[feature]) for feature in order]
    plots.feature_axes(ax, names, (low, high) if limit else (low - margin, high + margin), SIZE)
    is_board = words.is_tictactoe(table.settings)
    ends = ["theirs", "empty", "its own"] if is_board else ["lowest", "", "highest"]
    plots.key(ax, plots.SHADES, ends, SMALL * SIZE)
    return [ax]


def _ranks(column: Any) -> Any:
    """Each state's place from 0 to 1 among the values that a feature takes, in sorted order."""
    known = sorted(set(column.tolist()), key=lambda item: (isinstance(item, str), item))
    places = dict(zip(known, np.linspace(0, 1, len(known)), strict=True))
    return np.array([places[item] for item in column.tolist()])


def _figure(table: Solutions, panels: int, width: float, height: float, legend: str) -> Any:
    """The axes of a new figure, with its title and caption. Sizes are in inches, without those."""
    from matplotlib import pyplot

    title = plots.wrapped([words.question(table)], 68 * width / SIZE)
    lines = [legend, *table.caveats, words.setup_of(table)]
    caption = plots.wrapped(lines, 68 * width / (SMALL * SIZE))
    height += 0.8 + 0.17 * (title + caption).count("\n")
    figure, axes = pyplot.subplots(1, panels, figsize=(width, height), layout="compressed")
    figure.suptitle(title, size=SIZE, color=INK, **LITERAL)
    figure.supxlabel(caption, size=SMALL * SIZE, color=GREY, linespacing=1.4, **LITERAL)
    return np.atleast_1d(axes).tolist()
