"""An optimal policy, by policy iteration with exact evaluation."""

from collections.abc import Callable

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.tabular.chains import ABS_REWARD, ENDLESS, REWARD, LayeredChain
from explain.sverl.tabular.problem import Problem

TIE = 1e-9
"""Actions whose Q is within this of the best are optimal too. Less, if all rewards are under 1."""
RELATIVE_TIE = 1e-12
"""The same as a share of the summed |reward|, for returns so large that rounding passes TIE."""
SWEEPS = 200
"""The sweeps of value iteration between two evaluations. They are cheap, and save evaluations."""


def optimal_policy(mdp: Problem) -> Floats:
    """(S, A): in each state, uniform over the optimal actions that end the episode soonest.

    Where steps cost nothing, walking into a wall is optimal too, but a policy that does so wanders.
    """
    best = _best_actions(mdp)
    if (best.sum(axis=1) > 1).any():
        # Among the best actions, solve a second problem in which each step costs 1.
        ending = _safe_actions(mdp, best, mdp.can_end)
        can_end = ending.any(axis=1, keepdims=True)
        costs = np.where(ending, -1.0, 0.0)
        timed = mdp.changed(legal=np.where(can_end, ending, best), rewards=costs, gamma=1.0)
        best = np.where(can_end, _best_actions(timed), best)
    return best / best.sum(axis=1, keepdims=True)


def _safe_actions(mdp: Problem, actions: Flags, good_states: Callable[[Flags], Flags]) -> Flags:
    """(S, A): the `actions`, without those that can lead out of the good states.

    Which states are good depends on the actions that are left, so this repeats until none goes.
    """
    while (risky := actions & (mdp.expected(~good_states(actions)) > 0)).any():
        actions = actions & ~risky
    return actions


def _best_actions(mdp: Problem) -> Flags:
    """(S, A): the legal actions with the highest optimal Q, to within a tolerance."""
    choice = _first_choice(mdp)
    before = np.full(len(choice), -np.inf)
    while True:
        found = LayeredChain(mdp, np.eye(mdp.legal.shape[1])[choice]).totals()
        if found[:, ENDLESS].any():
            raise _no_optimum(mdp, found[:, ENDLESS] > 0, "an agent can gather rewards for ever")
        values = found[:, REWARD]
        tie = np.maximum(TIE * min(1, abs(mdp.rewards).max()), RELATIVE_TIE * found[:, ABS_REWARD])
        margin = tie / 10
        better = _improved(mdp, choice, values, margin)
        if (better == choice).all() or (values <= before + margin).all():
            break
        choice, before = better, values
    q = _action_values(mdp, values)
    return q >= (q.max(axis=1) - tie)[:, None]


def _action_values(mdp: Problem, values: Floats) -> Floats:
    """(S, A): Q(s, a) = r(s, a) + γ Σ T(s, a, s′) V(s′), and −∞ where a is not legal."""
    return np.where(mdp.legal, mdp.rewards + mdp.gamma * mdp.expected(values), -np.inf)


def _improved(mdp: Problem, choice: Indices, values: Floats, margin: Floats) -> Indices:
    """(S,): a better action for each state, after some sweeps of value iteration from `values`.

    An action changes only for a gain above `margin`. At γ = 1, a tie could lead into an idle loop.
    """
    # A sweep of a dense T costs nearly as much as an evaluation, so it gets fewer.
    for _ in range(min(SWEEPS, 1 + 10 * len(choice) ** 2 // max(1, len(mdp.nonzero.chance)))):
        q = _action_values(mdp, values)
        best = q.max(axis=1)
        gains = best > values + margin
        if not gains.any():
            break
        choice, values = np.where(gains, q.argmax(axis=1), choice), np.where(gains, best, values)
    return choice


def _first_choice(mdp: Problem) -> Indices:
    """(S,): actions whose return exists even at γ = 1, for the iteration to start from.

    The agent idles where it can do so for ever without reward. Elsewhere it heads for such a
    state, or for the end.
    """
    if mdp.gamma < 1:
        return mdp.legal.argmax(axis=1)
    idle = _safe_actions(mdp, mdp.legal & (mdp.rewards == 0), lambda left: left.sum(axis=1) > 0)
    choice, has_choice = idle.argmax(axis=1), idle.sum(axis=1) > 0
    while not has_choice.all():
        nearer = np.where(mdp.legal, mdp.ending + mdp.expected(has_choice), 0)
        new = nearer.any(axis=1) & ~has_choice
        if not new.any():
            raise _no_optimum(mdp, ~has_choice, "no play ever ends, and its rewards never stop")
        choice, has_choice = np.where(new, nearer.argmax(axis=1), choice), has_choice | new
    return choice


def _no_optimum(mdp: Problem, states: Flags, why: str) -> ValueError:
    return ValueError(
        f"No policy is optimal: from state {mdp.describe(states.argmax())} {why}. Use gamma < 1."
    )
