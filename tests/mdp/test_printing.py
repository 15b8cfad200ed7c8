"""An MDP's results as text and in a notebook."""

import io
from contextlib import redirect_stdout
from xml.etree import ElementTree

import numpy as np
import pytest
from domains import gridworld

from explain import MDP, METHODS


def explainer_of(mdp):
    return mdp.explainer(mdp.optimal_policy())


@pytest.mark.parametrize("method", METHODS)
def test_everything_prints_under_cp1252(method):
    mdp = gridworld("B", feature_names=["列", "two\nlines"], action_names=list("↑→↓←"))
    explainer = explainer_of(mdp)
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "cp1252")) as output:
        print(mdp, explainer, explainer.explain(0, method), explainer.explain_all(method))
    output.seek(0)
    text = output.read()
    assert "\\u5217 = 0" in text
    assert "two?lines = 0" in text


@pytest.mark.parametrize("method", METHODS)
def test_names_stay_text_in_a_notebook(method):
    name = "<script>$x$ & {y}"
    mdp = gridworld("B", feature_names=[name, "y"], action_names=["n", "<img>{", "s", "w"])
    result = explainer_of(mdp).explain((0, 0), method)
    page = ElementTree.fromstring(result._repr_html_())
    assert not {"script", "img"} & {element.tag for element in page.iter()}
    assert f"{name} = 0" in "".join(page.itertext())
    assert not any(text.count("$") > 1 for text in page.itertext())


def test_a_shapley_result_shows_the_likeliest_action_or_the_one_asked_for():
    mdp = gridworld("B", action_names=["north", "east", "south", "west"])
    result = explainer_of(mdp).explain((0, 0), "shapley")
    assert (result.values.shape, result.interactions().shape) == ((2, 4), (2, 2, 4))
    assert "plays east with probability 0.14" in result.sentence()
    assert "Seeing x takes away the most, -0.76" in result.for_move("north").sentence()
    assert repr(result.for_move(0)) == repr(result.for_move("north"))


@pytest.mark.parametrize(
    ("scale", "line"), [(1e-12, "+4.00e-12"), (1e-3, "+0.0040"), (1e3, "+4000"), (1e9, "+4.00e+09")]
)
def test_rewards_of_any_size_can_be_read(scale, line):
    mdp = gridworld("B")
    scaled = MDP(mdp.features, mdp.transitions, scale * mdp.rewards, mdp.start)
    assert f"feature 0 = 0  {line}\n" in repr(explainer_of(scaled).explain((0, 0)))


def test_rounding_noise_is_not_shown_as_a_share():
    result = gridworld("C").explainer(np.tile([0.4, 0.1, 0.2, 0.3], (5, 1))).explain(2)
    assert result.sentence().endswith("Every feature's share rounds to zero.")
