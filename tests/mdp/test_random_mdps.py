"""Seeded random MDPs against the direct implementation.

They are small and sparse, so that loops, unmet states, illegal actions and states with the same
features are all common.
"""

from collections import Counter
from contextlib import nullcontext
from itertools import combinations, product
from unittest.mock import patch

import numpy as np
import pytest
from direct_mdp import Direct
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from explain import MDP, METHODS

SEEDS = st.integers(0, 2**32 - 1)
GAMMAS = st.sampled_from([1, 0.9])


def random_tables(seed, gamma, most_states=7):
    """The arguments of `MDP`, and a policy."""
    luck = np.random.default_rng(seed)
    states, actions, count = luck.integers(1, [most_states + 1, 4, 4])

    def chances(*shape, allowed=True):
        weights = luck.uniform(0.1, 1, shape) * allowed
        weights *= (luck.random(shape) < 0.2) | (weights == weights.max(axis=-1, keepdims=True))
        return weights / weights.sum(axis=-1, keepdims=True)

    legal = luck.random((states, actions)) < 0.8
    legal[range(states), luck.integers(actions, size=states)] = True
    goes_on = luck.choice([1, 0.5, 0], (states, actions, 1), p=[0.6, 0.2, 0.2])
    transitions = chances(states, actions, states) * goes_on
    rewards = luck.integers(-3, 3, legal.shape) * (luck.random(legal.shape) < luck.random())
    features = luck.integers(3, size=(states, count))
    tables = features, transitions, rewards, chances(states), gamma, legal
    return tables, chances(states, actions, allowed=legal)


def in_layers(is_layered):
    """Makes even the smallest MDP be solved in layers, as a large one is."""
    limits = {"MAX_UNLAYERED": 0, "MIN_LAYER": 1, "MAX_LAYER_SHARE": 2}
    return (
        patch.multiple("explain.sverl.tabular.problem", **limits) if is_layered else nullcontext()
    )


@settings(max_examples=200)
@given(SEEDS, GAMMAS, st.sampled_from(["on-policy", "uniform"]), st.booleans())
def test_every_game_is_as_defined_or_is_refused_as_endless(seed, gamma, hidden, is_layered):
    with in_layers(is_layered):
        check_every_game(*random_tables(seed, gamma), hidden)


@settings(max_examples=50)
@given(SEEDS)
def test_several_agents_share_the_mean_of_their_visits(seed):
    tables, policy = random_tables(seed, 0.9)
    mdp, legal = MDP(*tables), tables[-1]
    policies = [policy, legal / legal.sum(axis=1, keepdims=True), mdp.optimal_policy()]
    seconds = [Direct(*tables, each, "on-policy") for each in policies]
    visits = [second.visits / second.visits.sum() for second in seconds]
    assume(all(abs(one - other).max() > 1e-6 for one, other in combinations(visits, 2)))
    for place, second in enumerate(seconds):
        second.weights, shares = np.mean(visits, axis=0), Counter()
        for state in np.flatnonzero(second.met):
            shares[tuple(tables[0][state].tolist())] += visits[place][state]
        for beside in policies, policies[:place] + policies[place + 1 :]:
            explainer = mdp.explainer(policies[place].copy(), beside=beside)
            assert explainer.visits() == pytest.approx(shares)
            for method in METHODS:
                game = explainer.explain(row=0, method=method).game
                assert game == pytest.approx(second.game(method, 0), abs=1e-9)


@settings(max_examples=100)
@given(SEEDS)
def test_with_no_time_limit_the_score_is_the_undiscounted_return_from_the_start(seed):
    (*tables, start, _, legal), policy = random_tables(seed, 0.9)
    explainer = MDP(*tables, start, 0.9, legal).explainer(policy)
    second = Direct(*tables, start, 1, legal, policy, "uniform")
    returns = [second.return_from(policy, state) for state in np.flatnonzero(start)]
    if None in returns:
        with pytest.raises(ValueError, match="has no score"):
            explainer.score()
    else:
        assert explainer.score() == pytest.approx(start[start > 0] @ returns, abs=1e-9)


@settings(max_examples=30)
@given(SEEDS, GAMMAS)
def test_a_long_corridor_is_solved_exactly_in_many_layers(seed, gamma):
    (features, transitions, *rest), policy = random_tables(seed, gamma, most_states=12)
    rows = np.arange(len(policy))
    is_near = (abs(rows[:, None] - rows) <= 1)[:, None]
    steps = (
        transitions + np.random.default_rng(seed).integers(2, size=transitions.shape)
    ) * is_near
    steps *= transitions.sum(axis=2, keepdims=True) / steps.sum(axis=2, keepdims=True).clip(1e-9)
    with in_layers(True):
        assert len(MDP(features, steps, *rest).layers) >= len(rows) / 2
        check_every_game((features[:, :2], steps, *rest), policy, "on-policy")


def check_every_game(tables, policy, hidden):
    direct = Direct(*tables, policy, hidden)
    if direct.weights is None:
        with pytest.raises(ValueError, match=r"never ends.*gamma < 1"):
            MDP(*tables).explainer(policy, hidden)
        return
    explainer = MDP(*tables).explainer(policy, hidden, estimates=direct.estimates)
    check_overall(explainer, direct)
    for method in *METHODS, "belief":
        games = [direct.game(method, row) for row in direct.states]
        for row, game in enumerate(games):
            if game is None:
                with pytest.raises(ValueError, match="for ever"):
                    explainer.explain(row, method)
                continue
            result = explainer.explain(row, method)
            assert result.game == pytest.approx(game, rel=1e-8, abs=1e-9)
            assert result.values == pytest.approx(direct.shapley_values(game), rel=1e-8, abs=1e-8)
            assert result.met == direct.met[row]
        if any(game is None for game in games):
            with pytest.raises(ValueError, match="for ever"):
                explainer.explain_all(method)
            continue
        table = explainer.explain_all(method)
        values = np.array([direct.shapley_values(game) for game in games])
        assert table.values == pytest.approx(values, rel=1e-8, abs=1e-8)
        assert table.baseline + table.values.sum(axis=1) == pytest.approx(table.full, abs=1e-8)


def check_overall(explainer, direct):
    games = {row: direct.game("sverl-global", row) for row in np.flatnonzero(direct.met)}
    if direct.visits is None or any(game is None for game in games.values()):
        with pytest.raises(ValueError, match="gamma < 1"):
            explainer.overall()
        return
    values = [direct.shapley_values(game) for game in games.values()]
    mean = np.average(values, axis=0, weights=direct.visits[list(games)])
    assert explainer.overall().values == pytest.approx(mean, rel=1e-8, abs=1e-8)
    assert ("may never end" in repr(explainer.overall())) == (not direct.ends)


@settings(max_examples=250)
@given(SEEDS, GAMMAS)
def test_the_optimal_policy_plays_the_best_actions_that_end_soonest(seed, gamma):
    tables, policy = random_tables(seed, gamma, most_states=4)
    _, transitions, rewards, _, _, legal = tables
    direct = Direct(*tables, policy, "uniform")
    policies = [np.eye(legal.shape[1])[list(c)] for c in product(*map(np.flatnonzero, legal))]
    returns = np.array([[direct.return_from(p, s) for s in direct.states] for p in policies], float)
    # An endless gain shows as a return that grows without bound as gamma nears 1.
    direct.gamma = 1 - 1e-7
    gains = max(direct.return_from(p, s) for p in policies for s in direct.states) > 1e4
    if gamma == 1 and (gains or np.isnan(returns).all(axis=0).any()):
        with pytest.raises(ValueError, match=r"No policy is optimal.*gamma < 1"):
            MDP(*tables).optimal_policy()
        return
    q = np.where(legal, rewards + gamma * transitions @ np.nanmax(returns, axis=0), -np.inf)
    best = q > q.max(axis=1, keepdims=True) - 1e-9
    # Time is the return when each step costs 1. It does not exist where play may never end.
    direct.gamma, direct.r = 1, -np.ones(legal.shape)
    optimal = [p for p in policies if best[p > 0].all()]
    times = np.array([[direct.return_from(p, s) for s in direct.states] for p in optimal], float)
    soonest = np.nan_to_num(times, nan=-1e30).max(axis=0)
    speed = np.where(best, transitions @ soonest, -np.inf)
    best &= (speed > speed.max(axis=1, keepdims=True) - 1e-9) | (soonest == -1e30)[:, None]
    assert MDP(*tables).optimal_policy() == pytest.approx(best / best.sum(axis=1, keepdims=True))


@settings(max_examples=25)
@given(SEEDS)
def test_the_order_of_the_states_does_not_matter(seed):
    (features, transitions, rewards, start, gamma, legal), policy = random_tables(seed, 0.95, 40)
    transitions, order = 0.99 * transitions, np.random.default_rng(seed).permutation(len(start))
    one, other = (
        MDP(
            features[rows],
            transitions[rows][..., rows],
            rewards[rows],
            start[rows],
            gamma,
            legal[rows],
        ).explainer(policy[rows])
        for rows in (np.sort(order), order)
    )
    for method in METHODS:
        expected = one.explain_all(method).values[order]
        assert other.explain_all(method).values == pytest.approx(expected, abs=1e-9)


@settings(max_examples=25)
@given(SEEDS)
def test_the_small_batches_of_a_large_mdp_change_nothing(seed):
    tables, policy = random_tables(seed, 0.95, 40)
    whole, in_parts = (MDP(*tables).explainer(policy, "uniform") for _ in range(2))
    for method in METHODS:
        expected = whole.explain_all(method).values
        with patch.multiple("explain.sverl.tabular.environment", BATCH=100, EXCURSION_BATCH=500):
            assert in_parts.explain_all(method).values == pytest.approx(expected, abs=1e-9)
