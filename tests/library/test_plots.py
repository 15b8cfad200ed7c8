"""`result.plot()`, for boards and for MDPs."""

import io
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import pytest
from domains import gridworld
from manual import ROOT
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from explain import MDP, METHODS, Explainer

BOARD = "....O.X.X"
NAME = r"$\oops{$ <b>"


@pytest.fixture(autouse=True)
def _no_windows():
    mpl.use("agg")
    yield
    pyplot.close("all")


def in_gridworld(state, method="sverl-local", **options):
    mdp = gridworld("B", **options)
    return mdp.explainer(mdp.optimal_policy()).explain(state, method)


def as_svg(ax):
    file = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(file, format="svg")
    return ElementTree.fromstring(file.getvalue())


def colour_at(ax, column, row):
    point = ax.transData.transform((column + 0.35, row))
    return to_hex(next(tile for tile in ax.patches if tile.contains_point(point)).get_facecolor())


RESULTS = {
    **{f"board {m}": lambda m=m: Explainer().explain("XX.OO....", m) for m in METHODS},
    "overall": lambda: Explainer(opponent="casual").overall(),
    "state": lambda: in_gridworld((0, 0), "shapley"),
    "long names": lambda: in_gridworld((0, 2), feature_names=["a long name " * 5, "y"]),
}


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.parametrize("given", [False, True])
def test_a_figure_is_all_vectors_and_nothing_is_cut_off(name, given):
    ax = RESULTS[name]().plot(pyplot.subplots(figsize=(5, 3.5))[1] if given else None)
    assert not as_svg(ax).findall(".//{*}image")
    ax.figure.draw_without_rendering()
    drawn = ax.figure.get_tightbbox()
    assert all(ax.figure.bbox_inches.contains(*corner) for corner in drawn.corners())


def beside_an_image(figure):
    left, right = figure.subplots(1, 2)
    figure.colorbar(left.imshow([[0, 1]]))
    return [right]


PAGES = {
    "a grid": lambda figure: figure.subplots(2, 2).flat,
    "an image with its colour bar": beside_an_image,
    "two grids": lambda figure: [figure.add_subplot(1, 2, 1), figure.add_subplot(2, 3, 6)],
    "subfigures": lambda figure: [part.subplots() for part in figure.subfigures(1, 2)],
    "placed by hand": lambda figure: [figure.add_axes((0.1, 0.05, 0.8, 0.9))],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("page", PAGES)
def test_on_a_page_with_no_layout_nothing_is_cut_off(page):
    figure, result = pyplot.figure(figsize=(8, 6)), Explainer().explain(BOARD)
    for ax in [result.plot(ax) for ax in PAGES[page](figure)]:
        assert all(figure.bbox.contains(*corner) for corner in ax.get_tightbbox().corners())


def test_a_limit_fixes_the_scale():
    result, (left, right) = Explainer().explain(BOARD), Figure().subplots(1, 2)
    assert result.plot(left) is left
    assert colour_at(left, 0, 0) == "#0c7475" != colour_at(left, 1, 0)
    assert colour_at(result.plot(right, limit=0.1), 1, 0) == "#0c7475"
    assert right.child_axes[0].get_ylim() == (-0.1, 0.1)
    assert in_gridworld((0, 0)).plot(Figure().subplots(), limit=3).get_xlim() == (-3, 3)
    assert not pyplot.get_fignums()


def test_users_names_stay_text():
    def agent(view):
        return [1 / 9] * 9

    agent.__name__ = agent.__qualname__ = "$x^{$"
    actions = ["n", f"{NAME} east", "s", "w"]
    state = in_gridworld((0, 0), "shapley", feature_names=[NAME, "y"], action_names=actions)
    assert f"{NAME} = 0" in "".join(as_svg(state.plot()).itertext())
    assert "$x^{$" in "".join(as_svg(Explainer(agent).overall().plot()).itertext())


@pytest.mark.parametrize("limit", [0, -1, float("nan"), float("inf"), "1"])
def test_a_bad_limit_is_refused_before_a_figure_opens(limit):
    for result in Explainer().explain(BOARD), in_gridworld((0, 0)), table_of("B"):
        with pytest.raises(ValueError, match="limit is"):
            result.plot(limit=limit)
    assert not pyplot.get_fignums()


def test_without_matplotlib_the_error_says_what_to_install():
    program = (
        "import sys; sys.modules['matplotlib'] = None\n"
        f"import explain; explain.Explainer().explain('{BOARD}').plot()"
    )
    run = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert "plot() needs matplotlib" in run.stderr.splitlines()[-1]


def without_a_grid(features):
    mdp = gridworld("B")
    other = MDP(features, mdp.transitions, mdp.rewards, mdp.start)
    return other.explainer(mdp.optimal_policy()).explain_all()


def table_of(name, method="sverl-local", **options):
    mdp = gridworld(name, **options)
    return mdp.explainer(mdp.optimal_policy()).explain_all(method)


TABLES = {
    "grid": (2, lambda: table_of("D")),
    "all zero": (2, lambda: table_of("A", "shapley", feature_names=[NAME, "a long name " * 5])),
    "one state": (2, lambda: MDP([[0, 0]], [[[0]]], [[1]], [1]).explainer([0]).explain_all()),
    "one feature": (1, lambda: without_a_grid([[0], [1], [2], [3], [4]])),
    "text": (1, lambda: without_a_grid([[0, "a"], [1, "a"], [1, 2], [0, "c"], [1, "c"]])),
    "shared features": (1, lambda: without_a_grid([[0, 0], [0, 0], [1, 1], [0, 1], [1, 0]])),
    "scattered": (1, lambda: without_a_grid([[n, n] for n in range(5)])),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_a_map_only_on_a_grid_and_nothing_is_cut_off(name):
    panels, table = TABLES[name]
    axes = table().plot()
    assert len(axes) == panels and not as_svg(axes[0]).findall(".//{*}image")
    figure = axes[0].figure
    assert all(figure.bbox_inches.contains(*corner) for corner in figure.get_tightbbox().corners())


def test_a_limit_fixes_a_tables_scale():
    assert table_of("B").plot(limit=3)[-1].child_axes[0].get_ylim() == (-3, 3)
    assert TABLES["one feature"][1]().plot(limit=3)[0].get_xlim() == (-3, 3)
