"""Loops, and play that barely ends, on cases that can be checked by hand."""

from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest

from explain import MDP


def lock(length):
    """Action 0 goes one state on, and out of the last. Action 1 goes back to the start."""
    transitions = np.zeros((length, 2, length))
    transitions[:, 0], transitions[:, 1, 0] = np.eye(length, k=1), 1
    return MDP(np.arange(length)[:, None], transitions, -np.ones((length, 2)), np.eye(length)[0])


def corridor(waits, gamma=1):
    """State 0 ends with a reward of 5. State 1 can too, but is never met. The rest is waiting."""
    transitions = np.zeros((2, 1 + len(waits), 2))
    transitions[:, 1:] = np.eye(2)[:, None]
    return MDP([[0], [1]], transitions, [[5, *waits]] * 2, [1, 0], gamma)


@pytest.mark.parametrize("method", ["sverl-local", "sverl-global"])
def test_play_that_barely_ends_keeps_its_digits(method):
    """A coin takes 2¹⁰¹ − 2 tosses to give 100 heads in a row, and I − P rounds to singular."""
    result = lock(100).explainer(np.full((100, 2), 0.5)).explain(0, method)
    assert result.game == pytest.approx([2 - 2.0**101] * 2, rel=1e-12)
    assert "-2.54e+30" in repr(result)


def test_visits_that_barely_end_keep_their_digits():
    """State k is met 2^(100 − k) times, and the return from it is 2^(k + 1) − 2¹⁰¹."""
    visits = [2 ** (100 - k) for k in range(100)]
    mean = sum(n * (2 ** (k + 1) - 2**101) for k, n in enumerate(visits)) / sum(visits)
    result = lock(100).explainer(np.full((100, 2), 0.5)).explain(99, "value")
    assert result.game == pytest.approx([mean, -(2.0**100)], rel=1e-12)


@pytest.mark.parametrize("hidden", ["on-policy", "uniform"])
def test_a_return_too_large_for_a_float_is_refused(hidden):
    with pytest.raises(ValueError, match="gamma < 1"):
        lock(200).explainer(np.tile([0.01, 0.99], (200, 1)), hidden).explain(0)


def test_the_optimum_is_found_where_random_play_would_never_get_out():
    assert (lock(1200).optimal_policy() == [1, 0]).all()


@pytest.mark.parametrize("method", ["sverl-local", "sverl-global", "value"])
def test_a_loop_without_rewards_is_worth_nothing(method):
    assert corridor([0]).explainer([0, 1]).explain(1, method).game.tolist() == [5, 0]


@pytest.mark.parametrize("method", ["sverl-local", "sverl-global", "value"])
@pytest.mark.parametrize("waits", [(-1, -1), (1, 1), (1, -1)])
def test_a_loop_with_rewards_is_refused_only_where_it_counts(waits, method):
    policy = [[1, 0, 0], [0, 0.5, 0.5]]
    explainer = corridor(waits).explainer(policy)
    assert explainer.explain(0, method).game.tolist() == [5, 5]
    with pytest.raises(ValueError, match=r"state \(1,\): with 'feature 0' seen.*gamma < 1"):
        explainer.explain(1, method)
    discounted = corridor(waits, gamma=0.9).explainer(policy).explain(1, method)
    assert discounted.full == pytest.approx(10 * np.mean(waits))


@pytest.mark.parametrize("stays", [1, 1 - 1e-13, 1 + 1e-13, np.float32(1 - 1e-7)])
def test_a_policy_that_never_ends_needs_a_discount_to_count_its_visits(stays):
    tables = [[7]], np.array([[[stays]]]), [[1]], [1]
    with pytest.raises(ValueError, match=r"never ends.*\(7,\).*gamma < 1"):
        MDP(*tables).explainer([0])
    result = MDP(*tables, gamma=0.5).explainer([0]).explain(0)
    assert result.full == 2 and "visits are discounted by gamma" in result.caveats[0]
    assert not MDP(*tables, gamma=0.5).explainer([0], "uniform").explain(0).caveats


@pytest.mark.parametrize("method", ["sverl-local", "sverl-global", "value"])
def test_play_that_barely_ends_keeps_its_digits_through_many_layers(method):
    """A walk along 600 states steps back 11 times in 20, and ends past the last state."""
    count, on, back = 600, Fraction(9, 20), Fraction(11, 20)
    transitions = (0.45 * np.eye(count, k=1) + 0.55 * np.eye(count, k=-1))[:, None]
    transitions[0, 0, 0] = 0.55
    mdp = MDP(np.arange(count)[:, None], transitions, -np.ones((count, 1)), np.eye(count)[0])
    to_next = accumulate(
        range(1, count), lambda before, _: (1 + back * before) / on, initial=1 / on
    )
    steps = float(sum(to_next))
    assert len(mdp.layers) > 10 and steps > 1e50
    result = mdp.explainer(np.ones((count, 1))).explain(0, method)
    assert result.full == pytest.approx(-steps, rel=1e-11)


def test_ties_are_shared_at_any_scale_of_rewards():
    for scale in 1e-12, 1, 1e12:
        rewards = scale * np.array([[0.1 + 0.2, 0.3, 0.299]]) * [1 + 1e-15, 1, 1]
        mdp = MDP([[0]], np.zeros((1, 3, 1)), rewards, [1])
        assert mdp.optimal_policy().tolist() == [[0.5, 0.5, 0]]
