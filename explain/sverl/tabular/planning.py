"""An optimal policy, by policy iteration with exact evaluation."""

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.tabular.chains import ENDLESS, REWARD, STAKES, totals
from explain.sverl.tabular.problem import Problem

TIE = 1e-9
"""Actions whose Q is within this of the best are optimal too. Less, if all rewards are under 1."""
RELATIVE_TIE = 1e-12
"""The same as a share of the rewards at stake, for returns so large that rounding passes TIE."""
SWEEPS = 200
"""Of value iteration between two evaluations. They are cheap, and leave few evaluations to do."""


def optimal_policy(mdp: Problem) -> Floats:
    """(S, A): uniform over the optimal actions of each state."""
    choice = _first_choice(mdp)
    before = np.full(len(choice), -np.inf)
    while True:
        found = totals(mdp.chain(np.eye(mdp.legal.shape[1])[choice], mdp.gamma))
        if found[:, ENDLESS].any():
            raise _no_optimum(mdp, found[:, ENDLESS] > 0, "an agent can gather rewards for ever")
        values = found[:, REWARD]
        tie = np.maximum(TIE * min(1, abs(mdp.rewards).max()), RELATIVE_TIE * found[:, STAKES])
        margin = tie / 10
        better = _improved(mdp, choice, values, margin)
        if (better == choice).all() or (values <= before + margin).all():
            break
        choice, before = better, values
    q = _action_values(mdp, values)
    best = q >= (q.max(axis=1) - tie)[:, None]
    return best / best.sum(axis=1, keepdims=True)


def _action_values(mdp: Problem, values: Floats) -> Floats:
    """(S, A): Q(s, a) = r(s, a) + γ Σ T(s, a, s′) V(s′), and −∞ where a is not legal."""
    return np.where(mdp.legal, mdp.rewards + mdp.gamma * mdp.expected(values), -np.inf)


def _improved(mdp: Problem, choice: Indices, values: Floats, margin: Floats) -> Indices:
    """An action changes only for a real gain. At γ = 1, a tie could lead into an idle loop."""
    # A sweep of a dense T costs nearly as much as an evaluation, so it gets fewer.
    for _ in range(min(SWEEPS, 1 + 10 * len(choice) ** 2 // max(1, len(mdp.steps.chance)))):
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
    idle = mdp.legal & (mdp.rewards == 0)
    while (risky := idle & (mdp.expected(~idle.any(axis=1)) > 0)).any():
        idle &= ~risky
    choice, settled = idle.argmax(axis=1), idle.any(axis=1)
    while not settled.all():
        nearer = mdp.ending + mdp.expected(settled)
        new = nearer.any(axis=1) & ~settled
        if not new.any():
            raise _no_optimum(mdp, ~settled, "no play ever ends, and its rewards never stop")
        choice, settled = np.where(new, nearer.argmax(axis=1), choice), settled | new
    return choice


def _no_optimum(mdp: Problem, states: Flags, why: str) -> ValueError:
    return ValueError(
        f"No policy is optimal: from state {mdp.describe(int(states.argmax()))} {why}. "
        "Use gamma < 1."
    )
