"""What a reader takes from each figure and notebook table is read back, and held to the numbers."""

import re
from xml.etree import ElementTree

import gymnasium
import matplotlib as mpl
import numpy as np
import pytest
from domains import gridworld, taxi
from matplotlib import pyplot
from matplotlib.patches import FancyBboxPatch

from explain import CELL_NAMES, MDP, Explainer, compare
from explain.report.colours import NEGATIVE, POSITIVE

BOARD = "X.O.X...."  # It has no symmetry, and cells of both signs.


@pytest.fixture(autouse=True)
def _no_windows():
    mpl.use("agg")
    yield
    pyplot.close("all")


def optimal(mdp):
    return mdp.explainer(mdp.optimal_policy())


def board_result():
    result = Explainer("q-learner@1000", "casual").explain(BOARD, "shapley").for_move("c1")
    assert result.values.min() < -0.02 and result.values.max() > 0.02
    return result


def number(text):
    return float(text.replace("−", "-"))


def labelled(axis):
    """{label: its place along the axis}."""
    ticks = zip(axis.get_ticklabels(), axis.get_ticklocs(), strict=True)
    return {label.get_text(): place for label, place in ticks}


def on_page(ax, x, y):
    return ax.transData.transform((x, y))


def read_from_key(ax, colour):
    """Where on the colour bar beside `ax` this colour is, in the bar's own units."""
    strip = ax.child_axes[0].collections[-1]
    strip.update_scalarmappable()
    heights = strip.get_coordinates()[:, 0, 1]
    nearest = abs(strip.get_facecolor()[:, :3] - colour[:3]).sum(axis=1).argmin()
    return heights[nearest : nearest + 2].mean()


def key_words(ax):
    """The words beside the colour bar, from the bottom up."""
    return [t.get_text() for t in sorted(ax.child_axes[0].texts, key=lambda t: t.get_position()[1])]


def test_each_cell_of_a_board_shows_its_own_mark_figure_and_colour():
    result = board_result()
    ax = result.plot()
    columns, rows = labelled(ax.xaxis), labelled(ax.yaxis)
    assert on_page(ax, columns["a"], rows["3"])[1] > on_page(ax, columns["a"], rows["1"])[1]
    for name, mark, value in zip(CELL_NAMES, BOARD, result.values, strict=True):
        x, y = columns[name[0]], rows[name[1]]

        def here(point, x=x, y=y):
            return abs(np.subtract(point, (x, y))).max() < 0.5

        (text,) = (text for text in ax.texts if here(text.get_position()))
        assert number(text.get_text()) == pytest.approx(value, abs=0.005)
        boxes = [p for p in ax.patches if isinstance(p, FancyBboxPatch)]
        (tile,) = (box for box in boxes if here((box.get_x(), box.get_y())))
        assert read_from_key(ax, tile.get_facecolor()) == pytest.approx(value, abs=0.01)
        assert (tile.get_edgecolor()[3] > 0) == (name == "c1")
        markers = [line.get_marker() for line in ax.lines if here(line.get_xydata()[0])]
        assert markers == {"O": ["o"], "X": ["x"], ".": []}[mark]
    assert f"No cell seen: {result.baseline:.2f}. All seen: {result.full:.2f}." in ax.get_xlabel()


def test_the_colour_bar_says_which_end_is_which():
    ax = Explainer().explain("....O.X.X").plot(limit=0.2)
    assert key_words(ax) == ["seeing it hurts", "seeing it helps"]
    assert labelled(ax.child_axes[0].yaxis) == {"−0.2": -0.2, "0": 0, "+0.2": 0.2}
    assert read_from_key(ax, np.divide(POSITIVE, 255)) > 0.19
    (point,) = (patch for patch in ax.child_axes[0].patches if patch.get_visible())
    assert point.get_path().vertices[:, 1].max() > 1  # Only the top is passed, by +0.28.
    difference = compare("random", "minimax").difference("....O.X.X").plot()
    assert key_words(difference) == ["lower for the first", "higher for the first"]


@pytest.mark.parametrize("layout", [None, "compressed"])
def test_several_boards_share_one_colour_bar_and_one_caption(layout):
    agents = ["q-learner@300", "q-learner@1000", "minimax", "random"]
    figure, axes = pyplot.subplots(2, 2, figsize=(7, 7), layout=layout)
    results = [Explainer(agent, "casual").explain("....O.X.X") for agent in agents]
    for result, ax in zip(results, axes.flat, strict=True):
        result.plot(ax).set_title("Mine")
    assert [len(ax.child_axes) for ax in axes.flat] == [0, 0, 0, 1]
    names = "300 games", "1,000 games", "Minimax", "Random"
    for result, ax, name in zip(results, axes.flat, names, strict=True):
        shown = [read_from_key(axes[1, 1], tile.get_facecolor()) for tile in ax.patches]
        assert shown == pytest.approx(result.values, abs=0.01)
        assert ax.get_title() == "Mine"
        assert name in ax.get_xlabel() and "All seen" in ax.get_xlabel()
        assert "gamma" not in ax.get_xlabel()
    assert figure.get_supxlabel().strip().startswith("Local SVERL-P · hidden cells")
    assert "Casual" not in figure.get_supxlabel()


def test_a_later_panel_leaves_the_users_own_labels_alone():
    figure, (left, right) = pyplot.subplots(1, 2)
    figure.supxlabel("Figure 1")
    board_result().plot(left).set_xlabel("Before")
    board_result().plot(right)
    assert (left.get_xlabel(), figure.get_supxlabel()) == ("Before", "Figure 1")
    assert "gamma 1" in right.get_xlabel()


def test_each_bar_has_its_features_name_length_figure_and_colour():
    ax = optimal(gridworld("B")).explain((1, 0)).plot()
    for name, value, colour in ("x = 1", 1 / 3, POSITIVE), ("y = 0", -1 / 6, NEGATIVE):
        row = labelled(ax.yaxis)[name]
        (bar,) = (bar for bar in ax.patches if bar.get_center()[1] == pytest.approx(row))
        (text,) = (text for text in ax.texts if text.xy[1] == row)
        assert (bar.get_x(), bar.get_width()) == pytest.approx((0, value))
        assert number(text.get_text()) == pytest.approx(value, abs=0.005)
        assert bar.get_facecolor()[:3] == pytest.approx(np.divide(colour, 255))
    assert on_page(ax, 1, 0)[0] > on_page(ax, 0, 0)[0]


def lake(**options):
    env = gymnasium.make("FrozenLake-v1", **options)
    return MDP.from_gymnasium(env, lambda s: divmod(s, 4), feature_names=["row", "column"])


GRIDS = {  # Each with the way that its actions point on the page, as (right, up).
    "x and y": (lambda: gridworld("B"), [(0, 1), (1, 0), (0, -1), (-1, 0)]),
    "ties": (lambda: gridworld("D"), [(0, 1), (1, 0), (0, -1), (-1, 0)]),
    "slippery": (lake, [(-1, 0), (0, -1), (1, 0), (0, 1)]),
}


@pytest.mark.parametrize("name", GRIDS)
@pytest.mark.parametrize("method", ["sverl-local", "shapley"])
def test_each_square_of_a_map_shows_its_states_value_and_actions(name, method):
    mdp, ways = GRIDS[name][0](), GRIDS[name][1]
    explainer, policy = optimal(mdp), mdp.optimal_policy()
    results = [explainer.explain(row=row, method=method).for_move() for row in range(len(policy))]
    scale = max(abs(result.values).max() for result in results)
    axes = explainer.explain_all(method).plot()
    axes[0].figure.draw_without_rendering()
    for feature, ax in enumerate(axes):
        assert ax.get_title() == f"Seeing {mdp.feature_names[feature]}"
        mesh, quiver = ax.collections
        assert mesh.get_array().count() == len(results)
        colours = mesh.to_rgba(mesh.get_array())
        for result, chances in zip(results, policy, strict=True):
            named = dict(zip(mdp.feature_names, map(str, result.state), strict=True))
            x, y = (labelled(a)[named[a.get_label_text()]] for a in (ax.xaxis, ax.yaxis))
            shown = read_from_key(axes[-1], colours[int(y), int(x)])
            assert shown == pytest.approx(result.values[feature], abs=0.03 * scale)
            here = np.flatnonzero(abs(quiver.get_offsets() - (x, y)).max(axis=1) < 0.5)
            tips = [on_page(ax, x + quiver.U[i], y + quiver.V[i]) - on_page(ax, x, y) for i in here]
            drawn = {tuple(np.sign(tip.round(6))) for tip in tips}
            assert drawn == {ways[action] for action in np.flatnonzero(chances)}
            assert (quiver.get_facecolor()[here, 3] == 1).all() == result.met


def test_a_spread_has_a_dot_for_each_state_in_its_features_row():
    mdp = taxi(0.99)
    table = optimal(mdp).explain_all()
    (ax,) = table.plot()
    rows, sizes = labelled(ax.yaxis), abs(table.values[table.met]).mean(axis=0)
    heights = [on_page(ax, 0, rows[name])[1] for name in mdp.feature_names]
    assert np.argsort(heights).tolist() == np.argsort(sizes).tolist()
    assert labelled(ax.child_axes[0].yaxis) == {"lowest": -1, "": 0, "highest": 1}
    for feature, name in enumerate(mdp.feature_names):
        (dots,) = (c for c in ax.collections if abs(c.get_offsets()[:, 1] - rows[name]).max() < 0.5)
        column, shades = mdp.features[:, feature], np.array(dots.get_array())
        shown = np.column_stack([dots.get_offsets()[:, 0], shades, dots.get_alpha() == 1])
        expected = np.column_stack([table.values[:, feature], column / column.max(), table.met])
        assert sorted(shown.round(6).tolist()) == sorted(expected.round(6).tolist())
        assert read_from_key(ax, np.array(dots.to_rgba(1.0))) > 0.95


def test_a_spread_ranks_features_over_the_states_that_the_agent_meets():
    table = Explainer().explain_all()
    assert (
        abs(table.values).mean(axis=0).argmax()
        == 4
        == abs(table.values[table.met]).mean(0).argmin()
    )
    (ax,) = table.plot()
    assert min(CELL_NAMES, key=lambda name: on_page(ax, 0, labelled(ax.yaxis)[name])[1]) == "b2"


def test_a_spread_of_boards_tells_the_agents_marks_from_the_opponents():
    table = Explainer(seat="o").explain_all()
    (ax,) = table.plot()
    dots = ax.collections[round(labelled(ax.yaxis)["a1"])]
    marks, ends = [board[6] for board in table.boards], labelled(ax.child_axes[0].yaxis)
    for word, mark in ("its own", "O"), ("empty", "."), ("theirs", "X"):
        assert (dots.get_array() == (ends[word] + 1) / 2).sum() == marks.count(mark)


def rows_of(result):
    return ElementTree.fromstring(result._repr_html_()).findall("table/tr")


def colour_in(element):
    return tuple(map(int, re.search(r"rgb\((\d+), (\d+), (\d+)\)", element.get("style")).groups()))


def test_a_notebooks_board_has_each_cell_in_its_place_and_colour():
    result = board_result()
    cells = [cell for row in rows_of(result) for cell in row]
    assert [len(row) for row in rows_of(result)] == [3, 3, 3]
    for cell, name, mark, value in zip(cells, CELL_NAMES, BOARD, result.values, strict=True):
        shown = list(cell.itertext())
        assert shown[:2] == [name, mark.replace(".", "\xa0")]
        assert number(shown[2]) == pytest.approx(value, abs=0.005)
        red, green, _ = colour_in(cell)
        assert abs(value) < 0.2 * abs(result.values).max() or (green > red) == (value > 0)


def test_a_notebooks_bars_leave_the_middle_towards_their_sign():
    rows = rows_of(optimal(gridworld("B")).explain((1, 0)))
    assert [[cell.text for cell in row[:2]] for row in rows] == [
        ["x = 1", "+0.33"],
        ["y = 0", "−0.17"],
    ]
    bars = [row[2][0] for row in rows]
    assert [re.findall(r"([\d.]+)%", bar.get("style")) for bar in bars] == [
        ["50.0"] * 2,
        ["25.0"] * 2,
    ]
    assert list(map(colour_in, bars)) == [POSITIVE, NEGATIVE]


@pytest.mark.parametrize("method", ["sverl-local", "shapley"])
@pytest.mark.parametrize("is_board", [False, True])
def test_a_table_shows_each_states_own_numbers_in_a_notebook_and_as_text(method, is_board):
    explainer = Explainer("casual") if is_board else optimal(gridworld("B"))
    table = explainer.explain_all(method)
    header, *rows = ([cell.text or "" for cell in row] for row in rows_of(table))
    assert len(rows) == (25 if is_board else 5)
    for row in (row for row in rows if row[0] != "…"):
        state = row[0] if is_board else [int(n) for n in re.findall(r"\d+", row[0])]
        result, shown = (
            explainer.explain(state, method).for_move(),
            dict(zip(header, row, strict=True)),
        )
        figures = [number(shown[name]) for name in (*result.feature_names, "baseline", "full")]
        assert figures == pytest.approx([*result.values, result.baseline, result.full], abs=0.0051)
        assert shown["met"] == ("yes" if result.met else "no")
        assert method != "shapley" or row[1] == result.action_names[result.move]
        assert " ".join(row).replace("−", "-") in " ".join(repr(table).split())
