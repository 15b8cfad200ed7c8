"""Random policies and settings, against the direct implementation."""

import pickle

import direct
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from explain import METHODS, Explainer, as_policy, positions

KINDS = ["deterministic", "lopsided", "tiny", "huge", "rare", "minimax"]


def make_policy(kind, seed):
    if kind == "minimax":
        return direct.minimax
    luck = np.random.default_rng(seed).uniform(0.01, 1, size=(3,) * 9 + (9,))

    def policy(view):
        weights = luck[tuple(view + 1)] * (view == 0)
        best = weights == weights.max()
        return {
            "deterministic": best,
            "lopsided": weights**12,
            "tiny": weights * 1e-300,
            "huge": weights * 1e300,
            "rare": best + 1e-25 * weights,  # Far below the paper's jitter, yet not zero.
        }[kind]

    return policy


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=3)
@given(
    opponent=st.sampled_from(KINDS),
    seed=st.integers(0, 1000),
    chosen=st.fixed_dictionaries(
        {
            "hidden": st.sampled_from(["on-policy", "uniform"]),
            "gamma": st.floats(0.05, 1),
            "loss": st.floats(-3, 1),
            "seat": st.sampled_from(["either", "x", "o"]),
        }
    ),
)
def test_agrees_with_the_direct_implementation(kind, opponent, seed, chosen):
    sides = make_policy(kind, seed), make_policy(opponent, seed + 1)
    policies = (as_policy(side, numbers="weights") for side in sides)
    explainer, second = Explainer(*policies, **chosen), direct.Direct(*sides, **chosen)
    late = [board for board in positions(chosen["seat"]) if board.count(".") in (3, 4)]
    board = late[np.random.default_rng([seed, KINDS.index(kind)]).integers(len(late))]
    for method in METHODS:
        result = explainer.explain(board, method)
        assert_allclose(result.game, second.game(board, method), atol=1e-10)
        table = explainer.explain_all(method)
        assert np.isfinite(table.values).all()
        assert_allclose(table.values.sum(axis=1), table.full - table.baseline, atol=1e-10)
        assert_allclose(table.values[table.boards.index(board)], result.values, atol=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_a_first_answer_equals_the_table(method):
    table = Explainer("q-learner@1000", "random", gamma=0.9).explain_all(method)
    for row in range(0, 4520, 300):
        fresh = Explainer("q-learner@1000", "random", gamma=0.9).explain(table.boards[row], method)
        assert_allclose(fresh.values, table.values[row], atol=1e-12)
        assert_allclose(fresh.baseline, table.baseline[row], atol=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_changing_a_returned_array_changes_no_later_answer(method):
    explainer, board = Explainer("minimax", "random"), "....O.X.X"

    def arrays():
        result, table = explainer.explain(board, method), explainer.explain_all(method)
        found = [result.values, result.game, result.baseline, result.full, result.interactions()]
        found += [table.values, table.baseline, table.full, explainer.overall().game]
        found += [explainer.action_values(board), explainer.policy.probabilities(board)]
        return [array for array in found if np.ndim(array)]

    expected = [array.copy() for array in arrays()]
    for array in arrays():
        array[...] = 7
    for array, before in zip(arrays(), expected, strict=True):
        assert_array_equal(array, before)


def test_results_can_be_pickled():
    result = Explainer(lambda view: np.ones(9) / 9).explain("X........")
    assert_array_equal(pickle.loads(pickle.dumps(result)).values, result.values)
