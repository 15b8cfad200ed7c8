"""The paper's Gridworlds A to D and Taxi, against the authors' own results."""

import tomllib
from pathlib import Path

import numpy as np
import pytest
from domains import EAST, NORTH, WEST, gridworld, taxi

PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))


@pytest.mark.parametrize(
    ("name", "method"), [(name, method) for name in PUBLISHED for method in PUBLISHED[name]]
)
def test_the_authors_values_are_reproduced(name, method):
    published = PUBLISHED[name][method]
    mdp = taxi(published["gamma"]) if name == "Taxi" else gridworld(name, gamma=published["gamma"])
    explainer = mdp.explainer(mdp.optimal_policy())
    for state, values in published["states"].items():
        result = explainer.explain([int(feature) for feature in state.split(",")], method)
        np.testing.assert_allclose(result.values, values, rtol=0, atol=published["tolerance"])


def test_the_optimal_policy_is_the_papers():
    assert (gridworld("C").optimal_policy() == np.eye(4)[[EAST, NORTH, NORTH, NORTH, WEST]]).all()


@pytest.mark.parametrize("gamma", [0.99, 1])
def test_taxi_keeps_its_400_reachable_states_and_every_tie(gamma):
    mdp = taxi(gamma)
    assert mdp.features.shape == (400, 4)
    assert ((mdp.optimal_policy() > 0).sum(axis=1) > 1).sum() == 160


def test_walking_into_a_wall_leaves_the_agent_blind_again():
    mdp = gridworld("B")
    assert mdp.explainer(mdp.optimal_policy()).explain((0, 0)).values == pytest.approx([4, 2])


def test_a_state_that_is_never_met_is_marked():
    mdp = gridworld("B")
    explainer = mdp.explainer(mdp.optimal_policy())
    assert mdp.features[~explainer.explain_all().met].tolist() == [[0, 2]]
    assert "never meets" in repr(explainer.explain((0, 2)))
    assert "never meets" not in repr(explainer.explain((1, 2)))


def test_a_blind_taxi_can_be_stuck_for_ever_or_nearly_so():
    mdp = taxi(gamma=1)
    explainer = mdp.explainer(mdp.optimal_policy())
    with pytest.raises(ValueError, match=r"cannot explain state \(3, 1, 4, 2\).*gamma < 1"):
        explainer.explain((3, 1, 4, 2), "sverl-local")
    assert -100_000 < explainer.explain((0, 3, 3, 1), "sverl-global").game.min() < -10_000
