"""What `MDP` takes, and what it refuses."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from domains import gridworld
from manual import ROOT, run_examples

from explain import MDP, METHODS

TABLES = {
    "features": [[0, 0], [0, 1]],
    "transitions": [[[0, 1], [1, 0]], [[0, 0], [0, 1]]],
    "rewards": [[-1, -1], [9, -1]],
    "start": [1, 0],
}


def small(**changes):
    return MDP(**TABLES | changes)


def empty(states, actions, features):
    """Its T takes no memory, whatever its shape."""
    transitions = np.broadcast_to(0.0, (states, actions, states))
    start = np.full(states, 1 / states)
    return MDP(np.zeros((states, features)), transitions, np.zeros((states, actions)), start)


def test_the_manuals_examples_print_what_they_say(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_examples(ROOT / "docs/mdp.md", capsys) >= 3


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"features": [0, 1]}, r"features has shape \(2,\). Use \(S, F\)"),
        ({"features": np.zeros((2, 0))}, "features has shape"),
        ({"features": [[0], [0, 1]]}, "rows of features have different lengths"),
        ({"features": [[0, 0], [np.nan, 1]]}, r"features\[1, 0\] is nan"),
        ({"features": [[0, None], [0, "a"]]}, r"features\[0, 1\] is None"),
        ({"transitions": np.zeros((2, 2))}, r"shape \(2, 2\). Use \(S, A, S\), with S = 2, A = 2"),
        ({"transitions": np.full((2, 2, 2), 0.6)}, r"sum of transitions\[0, 0\] is 1.2"),
        ({"transitions": np.full((2, 2, 2), np.inf)}, r"sum of transitions\[0, 0\] is inf"),
        ({"transitions": np.full((2, 2, 2), np.nan)}, r"transitions\[0, 0, 0\] is nan"),
        ({"transitions": np.full((2, 2, 2), -0.1)}, "is -0.1. Use a probability"),
        ({"transitions": None}, "transitions is None"),
        ({"rewards": np.zeros((2, 2, 2))}, r"rewards has shape \(2, 2, 2\)"),
        ({"rewards": [[0, 0], [0, np.nan]]}, r"rewards\[1, 1\] is nan"),
        ({"rewards": [[0, -np.inf], [0, 0]]}, r"rewards\[0, 1\] is -inf"),
        ({"rewards": [["a", "b"], ["c", "d"]]}, "array of numbers"),
        ({"start": 0}, r"start has shape \(\)"),
        ({"start": [1, 1]}, "sum of start is 2"),
        ({"start": [np.nan, 1]}, r"start\[0\] is nan"),
        ({"gamma": 1.5}, "gamma is 1.5"),
        ({"gamma": np.nan}, "gamma is nan"),
        ({"legal": [[1, 1], [0, 0]]}, r"legal\[1\] allows no action"),
        ({"legal": [[1, 2], [1, 1]]}, r"legal\[0, 1\] is 2"),
        ({"feature_names": ["x"]}, "2 different names"),
        ({"feature_names": "xy"}, "2 different names"),
        ({"action_names": ["go", "go"]}, "2 different names"),
    ],
)
def test_bad_tables_are_refused_with_their_cause(changes, message):
    with pytest.raises(ValueError, match=message):
        small(**changes)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ([[1, 0]], r"policy has shape \(1, 2\)"),
        ([[1, 0], [0.5, 0.4]], r"sum of policy\[1\] is 0.9"),
        ([[1, 0], [3.5, -1]], r"policy\[1, 0\] is 3.5"),
        ([[1, 0], [np.nan, 1]], "is nan"),
        ([0, 0.5], r"policy\[1\] is 0.5. Use an action from 0 to 1"),
        ([0, 2], r"policy\[1\] is 2"),
        ([1, 0], r"policy\[0, 1\] .* not legal"),
        ("optimal", "array of numbers"),
    ],
)
def test_bad_policies_are_refused_with_their_cause(policy, message):
    with pytest.raises(ValueError, match=message):
        small(legal=[[True, False], [True, True]]).explainer(policy)


@pytest.mark.parametrize("state", [2, -1, True, 0.5, (0,), (1, 1), [[0, 0]], None, "00"])
def test_an_unknown_state_is_refused(state):
    with pytest.raises(ValueError, match=r"features such as \(0, 0\).*row= from 0 to 1"):
        small().explainer([0, 0]).explain(state)


def test_unknown_names_are_refused():
    with pytest.raises(ValueError, match="Did you mean 'uniform'"):
        small().explainer([0, 0], hidden="unifrom")
    explainer = small().explainer([0, 0])
    with pytest.raises(ValueError, match=r"the agent has none.*estimates="):
        explainer.explain(0, "belief")
    with pytest.raises(ValueError, match="Unknown action 2"):
        explainer.explain(0, "shapley").for_move(2)


@pytest.mark.parametrize(
    ("size", "message"),
    [
        ((100_000, 4, 2), "100,000 states. The limit is 5,000"),
        ((2, 2, 17), "17 features. The limit is 16"),
        ((2, 1000, 2), "1,000 actions. The limit is 256"),
        ((5000, 100, 2), "2,500,000,000 entries"),
    ],
)
def test_a_problem_past_the_limits_is_refused(size, message):
    with pytest.raises(ValueError, match=message):
        empty(*size)


def test_only_the_global_method_has_a_limit_on_its_work():
    explainer = empty(300, 1, 16).explainer(np.ones((300, 1)))
    with pytest.raises(ValueError, match=r"1,769,472,000,000 .*global.*limit"):
        explainer.explain(0, "sverl-global")
    assert explainer.explain(0).values.shape == (16,)


def test_a_state_is_found_by_row_or_by_features_of_any_kind():
    mdp = small(features=[(0.5, "left"), (0.5, "right")])
    explainer, numbered = mdp.explainer([0, 0]), small().explainer([0, 0]).explain(1, "value")
    for state in 1, np.int32(1), (0.5, "right"), [0.5, "right"], mdp.features[1]:
        result = explainer.explain(state, "value")
        assert (result.state, result.row) == ((0.5, "right"), 1)
        assert result.values.tolist() == numbered.values.tolist() == [0, 0.5]


def test_states_with_the_same_features_need_a_row_number_and_give_their_average():
    explainer = small(features=[[3], [3]]).explainer([0, 0])
    with pytest.raises(ValueError, match=r"Rows \[0, 1\] all have the features \(3,\)"):
        explainer.explain((3,))
    result = explainer.explain(1, "value")
    assert result.full == 8.5
    assert "2 states have these features" in repr(result)


def test_changing_an_input_or_a_result_changes_no_later_answer():
    arrays = {name: np.array(table, dtype=float) for name, table in TABLES.items()}
    policy = np.array([[0.9, 0.1], [1, 0]])
    mdp, untouched = MDP(**arrays), small().explainer(policy)
    explainer = mdp.explainer(policy)
    for array in policy, *arrays.values():
        array[:] = 7
    for method in METHODS:
        explainer.explain(0, method).game[:] = 7
        assert (explainer.explain(0, method).game == untouched.explain(0, method).game).all()
    assert mdp.transitions.tolist() == TABLES["transitions"]
    with pytest.raises(AttributeError):
        mdp.gamma = 0.5


def test_an_explainer_and_its_results_pickle():
    mdp = gridworld("C")
    explainer = mdp.explainer(mdp.optimal_policy())
    for method in METHODS:
        result, table = explainer.explain(1, method), explainer.explain_all(method)
        explain, *copies = pickle.loads(pickle.dumps((explainer.explain, result, table)))
        assert repr(explain(1, method)) == repr(copies[0]) == repr(result)
        assert (copies[1].values == table.values).all()


def test_neither_gymnasium_nor_matplotlib_is_imported():
    program = (
        "import sys, explain; assert 'explain.mdp' not in sys.modules\n"
        f"print(explain.MDP(**{TABLES}).explainer([0, 0]).explain(0))\n"
        "assert not {'gymnasium', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
