"""What a Gymnasium user does first, held against the environment's own play."""

import re
from collections import defaultdict
from functools import partial

import gymnasium
import numpy as np
import pytest
from domains import taxi
from gymnasium import wrappers
from gymnasium.envs.toy_text import FrozenLakeEnv

from explain import MDP

frozen = partial(gymnasium.make, "FrozenLake-v1")


def lake(env, gamma=1.0):
    return MDP.from_gymnasium(env, lambda square: divmod(square, env.unwrapped.ncol), gamma)


def by_observation(mdp, table, count):
    everywhere = np.zeros((count, *table.shape[1:]), dtype=table.dtype)
    everywhere[mdp.observations] = table
    return everywhere


def play_to_the_limit(env, policy):
    """The exact expected score and visits within the time limit, from P and nothing else."""
    here, score, visits = env.unwrapped.initial_state_distrib, 0, 0
    for _ in range(env.spec.max_episode_steps):
        visits, following = visits + here, np.zeros(len(here))
        for state, action in zip(*np.nonzero(here[:, None] * policy), strict=True):
            for chance, after, reward, terminated in env.unwrapped.P[state][action]:
                flow = here[state] * policy[state, action] * chance
                score += flow * reward
                following[after] += 0 if terminated else flow
        here = following
    return score, visits


def test_an_integer_is_an_observation_and_a_row_is_asked_for_by_name():
    env, mdp = gymnasium.make("Taxi-v4"), taxi(0.99)
    explainer = mdp.explainer(mdp.optimal_policy())
    for observation in np.flatnonzero(env.unwrapped.initial_state_distrib):
        assert explainer.explain(observation).state == tuple(env.unwrapped.decode(observation))
    assert explainer.explain(np.array(42)).state == tuple(env.unwrapped.decode(42))
    assert explainer.explain(row=17).state == tuple(mdp.features[17])
    assert explainer.explain(row=17, method="value").row == 17
    for finished in 0, 500:
        with pytest.raises(ValueError, match="not one of the unfinished states"):
            explainer.explain(finished)
    for wrong in {"row": 400}, {"row": -1}, {"row": 1.5}, {"row": 3, "state": 42}:
        with pytest.raises(ValueError, match="row from 0 to 399, and no state"):
            explainer.explain(**wrong)


class StepCost(gymnasium.Wrapper):
    def step(self, action):
        observation, reward, *rest = self.env.step(action)
        return observation, reward - 1, *rest


class TimeLimit(StepCost):
    """It has a harmless wrapper's name."""


@pytest.mark.parametrize(
    ("name", "wrap"),
    [
        ("StepCost", StepCost),
        ("TimeLimit", TimeLimit),
        ("StepCost", lambda env: wrappers.TimeLimit(StepCost(env), 10)),
        ("NormalizeReward", wrappers.NormalizeReward),
        ("StickyAction", lambda env: wrappers.StickyAction(env, 0.5)),
        ("TransformReward", lambda env: wrappers.TransformReward(env, abs)),
        ("FlattenObservation", wrappers.FlattenObservation),
    ],
)
def test_a_wrapper_that_may_change_the_problem_is_refused_by_name(name, wrap):
    with pytest.raises(ValueError, match=f"wrapper {name} may change"):
        lake(wrap(frozen()))


@pytest.mark.parametrize("method", ["step", "reset"])
def test_an_environment_that_replaces_step_or_reset_is_refused(method):
    subclass, patched = type("Mine", (FrozenLakeEnv,), {method: lambda self: 0})(), FrozenLakeEnv()
    setattr(patched, method, lambda: 0)
    for env in subclass, patched:
        with pytest.raises(ValueError, match=rf"replaces the {method}\(\) of FrozenLakeEnv"):
            lake(env)
    assert len(lake(type("Same", (FrozenLakeEnv,), {})()).features) == 11


def test_harmless_wrappers_are_accepted_and_the_shortest_time_limit_counts():
    assert lake(wrappers.RecordEpisodeStatistics(frozen())).time_limit == 100
    assert lake(wrappers.TimeLimit(frozen(), 500)).time_limit == 100
    assert lake(frozen().unwrapped).time_limit is None


def test_on_firm_ice_the_optimal_policy_walks_straight_to_the_goal():
    env = frozen(map_name="8x8", is_slippery=False)
    mdp = lake(env)
    policy = mdp.optimal_policy()
    score, visits = play_to_the_limit(env, by_observation(mdp, policy, 64))
    assert (score, visits.sum()) == pytest.approx((1, 14))
    assert mdp.explainer(policy).explain(0, "sverl-global").values.min() > 0.3


def test_on_slippery_ice_the_result_gives_the_score_within_the_time_limit():
    mdp = lake(env := frozen())
    policy = mdp.optimal_policy()
    assert round(play_to_the_limit(env, by_observation(mdp, policy, 16))[0], 2) == 0.74
    explainer, note = mdp.explainer(policy), "A whole episode scores +0.74"
    assert explainer.explain(0).full == pytest.approx(14 / 17)
    for result in explainer.explain(0), explainer.overall(), explainer.explain_all("value"):
        assert note in repr(result)
    assert note not in repr(explainer.explain(0, "shapley"))
    assert note not in repr(lake(env.unwrapped).explainer(policy).explain(0))


def played(env, policy, episodes):
    """The returns of real episodes."""
    luck, cumulative, returns = np.random.default_rng(0), policy.cumsum(axis=1), np.zeros(episodes)
    for episode in range(episodes):
        (observation, _), ends = env.reset(seed=0 if episode == 0 else None), ()
        while not any(ends):
            action = int(cumulative[observation].searchsorted(luck.random(), side="right"))
            observation, reward, *ends, _ = env.step(action)
            returns[episode] += reward
    return returns


@pytest.mark.parametrize(
    ("make", "gamma", "noise"),
    [
        (partial(frozen, map_name="8x8"), 1, 0),
        (partial(gymnasium.make, "Taxi-v4", max_episode_steps=20), 0.9, 0.2),
        (partial(gymnasium.make, "CliffWalking-v1"), 0.9, 0.1),  # It has no time limit.
    ],
)
def test_the_score_is_the_mean_return_of_real_episodes(make, gamma, noise):
    mdp = MDP.from_gymnasium(env := make(), lambda observation: observation, gamma)
    policy = (1 - noise) * mdp.optimal_policy() + noise / env.action_space.n
    score = mdp.explainer(policy).score()
    policy = by_observation(mdp, policy, env.observation_space.n)
    returns = played(env, policy, 1000)
    assert abs(score - returns.mean()) < 3 * returns.std() / 1000**0.5
    if mdp.time_limit:
        assert score == pytest.approx(play_to_the_limit(env, policy)[0], rel=1e-12)


def test_a_time_limit_that_no_episode_reaches_changes_no_score():
    mdp = lake(frozen(max_episode_steps=10**9))
    assert mdp.explainer(mdp.optimal_policy()).score() == pytest.approx(14 / 17)


def test_overall_says_what_it_averages_over_and_gives_the_score():
    explainer = taxi(0.99).explainer(taxi(0.99).optimal_policy())
    text = " ".join(repr(explainer.overall()).split())
    assert "on average over the states that it visits" in text
    assert "A whole episode scores +7.93" in text


def test_a_policy_that_loops_from_one_start_has_its_visits_counted_up_to_the_time_limit():
    env, mdp = gymnasium.make("Taxi-v4"), taxi(0.99)
    actions = by_observation(mdp, mdp.optimal_policy().argmax(axis=1), 500)
    actions[env.unwrapped.encode(4, 4, 0, 1)] = 0  # It drives south, into the wall, for ever.
    visits = play_to_the_limit(env, np.eye(6)[actions])[1]
    estimates = np.random.default_rng(0).random(500)
    explainer = mdp.explainer(actions, estimates=estimates)
    belief = explainer.explain(42, "belief")
    assert belief.baseline == pytest.approx(np.average(estimates, weights=visits))
    assert belief.full == pytest.approx(estimates[42])
    table = explainer.explain_all()
    assert (table.met == (visits[mdp.observations] > 0)).all()
    assert "visits are counted up to the time limit of 200 steps" in table.caveats[-1]


def test_with_no_discount_a_loop_stops_only_what_depends_on_it_and_is_named():
    mdp, stuck = taxi(1.0), (4, 4, 0, 1)
    actions = mdp.optimal_policy().argmax(axis=1)
    actions[mdp.features.tolist().index(list(stuck))] = 0
    explainer = mdp.explainer(actions, estimates=np.ones(400))
    assert explainer.explain(stuck, "shapley").for_move().move == 0
    assert explainer.explain(stuck, "belief").full == pytest.approx(1)
    assert explainer.explain((0, 3, 3, 1)).full == pytest.approx(10)
    for state, method in (stuck, "sverl-local"), ((0, 3, 3, 1), "value"):
        with pytest.raises(ValueError, match=r"policy itself.*state \(4, 4, 0, 1\).*gamma < 1"):
            explainer.explain(state, method)


def test_a_state_beyond_the_time_limit_is_never_met():
    mdp = lake(frozen(desc=["SFFFFF"], is_slippery=False, max_episode_steps=3))
    assert mdp.explainer([2] * 6).explain_all().met.tolist() == [True] * 3 + [False] * 3
    with pytest.raises(ValueError, match="1,000,000,000 steps in its time limit"):
        lake(frozen(desc=["SF"], max_episode_steps=10**9)).explainer([2, 2])


@pytest.mark.parametrize("scale", [0, 0.1, 20, -5])
def test_a_q_table_gets_the_call_that_explains_it(scale):
    mdp, q = taxi(0.99), scale * np.random.default_rng(0).random((500, 6))
    with pytest.raises(ValueError, match=r"policy\[1\b.*q.argmax\(axis=1\), estimates=q.max"):
        mdp.explainer(q)
    explainer = mdp.explainer(q.argmax(axis=1), estimates=q.max(axis=1))
    assert explainer.methods[-1] == "belief"
    assert explainer.explain(42, "belief").full == pytest.approx(q[42].max())


@pytest.mark.parametrize(
    ("estimates", "message"),
    [
        (np.zeros((500, 6)), r"q.max\(axis=1\)"),
        (np.zeros(499), "each of the 500 observations, or for each of the 400 states"),
        (np.where(np.arange(500) == 42, np.nan, 0), r"estimates\[42\] is nan"),
        ("high", "array of numbers"),
    ],
)
def test_bad_estimates_are_refused_with_their_cause(estimates, message):
    with pytest.raises(ValueError, match=message):
        taxi(0.99).explainer(np.zeros(500, dtype=int), estimates=estimates)


def test_a_policy_may_have_a_row_for_every_observation():
    mdp = taxi(0.99)
    tables = mdp.optimal_policy(), by_observation(mdp, mdp.optimal_policy(), 500)
    one, other = (mdp.explainer(table).explain_all("shapley") for table in tables)
    assert (one.values == other.values).all()


def test_an_agent_may_be_a_function_or_a_dict_of_the_observation():
    mdp, q = taxi(0.99), np.random.default_rng(0).random((500, 6))
    chances, buffer = q / q.sum(axis=1, keepdims=True), np.zeros(6)

    def refilling(observation):
        buffer[:] = chances[observation]
        return buffer

    for table, *forms in (
        (q.argmax(axis=1), lambda s: q[s].argmax(), {s: q[s].argmax() for s in mdp.observations}),
        (chances, refilling, dict(enumerate(chances.tolist()))),
    ):
        expected = mdp.explainer(table).explain_all("shapley").values
        for form in forms:
            assert (mdp.explainer(form).explain_all("shapley").values == expected).all()


@pytest.mark.parametrize("known", [0, 50, 500])
def test_the_tutorials_defaultdict_is_refused_with_a_line_that_works(known):
    mdp, luck = taxi(0.99), np.random.default_rng(0)
    q = defaultdict(lambda: np.zeros(6), {s: luck.normal(size=6) for s in range(known)})
    with pytest.raises(ValueError, match="Q-values") as refusal:
        mdp.explainer(q)
    assert len(q) == known
    line = re.search(r"mdp\.explainer.*\)", str(refusal.value))[0]
    explainer = eval(line, {"mdp": mdp, "q": q})
    assert explainer.explain(42, "shapley").for_move().move == q[42].argmax()
    assert explainer.explain(42, "belief").full == pytest.approx(q[42].max())


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ({0: 1, 1: 1}, r"nothing for the observations \[2, 3, 4, 6,"),
        (lambda s: 4 if s == 13 else 0, r"policy\[13\] is 4. Use an action from 0 to 3"),
        (lambda s: [0.5, 0.1, 0.2, 0.7], r"Q-values.*lambda s: q\[s\].argmax"),
        (lambda s: (1, None), r"returns \(1, None\) for observation 0"),
        (lambda s: None if s == 9 else 0, "returns None for observation 9"),
        (lambda s: np.nan, r"policy\[0\] is nan"),
    ],
)
def test_a_bad_function_or_dict_is_refused_with_its_cause(policy, message):
    with pytest.raises(ValueError, match=message):
        lake(frozen()).explainer(policy)


def test_a_function_that_still_explores_is_refused():
    luck = np.random.default_rng(0)

    def agent(observation):
        return luck.integers(4) if luck.random() < 0.001 else 1

    with pytest.raises(ValueError, match=r"different answers.*Turn its exploration off"):
        lake(frozen()).explainer(agent)


def test_features_in_a_dict_are_refused_and_not_taken_for_its_keys():
    with pytest.raises(ValueError, match=r"is \{'row': 0, 'column': 0\}. Use a finite number"):
        MDP.from_gymnasium(frozen(), lambda square: {"row": square // 4, "column": square % 4})


def test_a_terminated_outcome_pays_its_reward_and_leads_nowhere():
    mdp = lake(frozen())
    assert mdp.observations.tolist() == [0, 1, 2, 3, 4, 6, 8, 9, 10, 13, 14]
    assert mdp.rewards[-1] == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3])
    assert mdp.transitions[-1].sum(axis=1) == pytest.approx([1, 2 / 3, 2 / 3, 2 / 3])


def test_an_environment_whose_model_is_not_in_p_is_refused():
    with pytest.raises(ValueError, match="BlackjackEnv has no P"):
        lake(gymnasium.make("Blackjack-v1"))
    with pytest.raises(ValueError, match="fickle"):
        lake(gymnasium.make("Taxi-v4", fickle_passenger=True))
    with pytest.raises(ValueError, match=r"5,184 states.*limit of 5,000"):
        lake(frozen(desc=["S" + "F" * 71, *["F" * 72] * 71], is_slippery=False))
    env = frozen()
    env.unwrapped.P[4][0].pop()
    with pytest.raises(ValueError, match=r"P\[4\].*sum to 1"):
        lake(env)
    env.unwrapped.P[4].clear()
    with pytest.raises(ValueError, match=r"P\[4\].*no action"):
        lake(env)
