"""The definitions for any small MDP, written out the slow way. It shares no code with `explain`.

Every return is one linear solve for the policy that is really played. None stands for a return
that does not exist.
"""

from itertools import permutations

import numpy as np


class Direct:
    def __init__(self, features, transitions, rewards, start, gamma, legal, policy, hidden):
        self.features, self.T, self.r = np.array(features), np.array(transitions), np.array(rewards)
        self.gamma, self.legal, self.policy = gamma, np.array(legal), np.array(policy, dtype=float)
        self.states, self.count = range(len(self.features)), self.features.shape[1]
        steps = self.steps(self.policy)
        met = sorted(self.reached(steps, np.flatnonzero(start)))
        self.met = [s in met for s in self.states]
        self.ends = not any(self.is_trapped(self.policy, s) for s in met)
        self.visits = None  # They cannot be counted if play may never end and is not discounted.
        if self.ends or gamma < 1:
            system = np.eye(len(met)) - (1 if self.ends else gamma) * steps[np.ix_(met, met)].T
            self.visits = np.zeros(len(self.features))
            self.visits[met] = np.linalg.solve(system, np.array(start)[met])
        self.weights = self.visits if hidden == "on-policy" else np.ones(len(self.features))
        self.estimates = np.cos(self.states)  # Any numbers will do.

    def steps(self, policy):
        return np.einsum("sa,sat->st", policy, self.T)

    def reached(self, steps, sources):
        found = list(sources)
        for s in found:
            found += [t for t in self.states if steps[s, t] > 0 and t not in found]
        return set(found)

    def is_trapped(self, policy, s):
        """Whether play from s never ends, and always comes back to s."""
        steps = self.steps(policy)
        ends = ((policy > 0) & (self.T.sum(axis=2) < 1 - 1e-12)).any(axis=1)
        return all(s in self.reached(steps, [t]) and not ends[t] for t in self.reached(steps, [s]))

    def return_from(self, policy, s):
        steps = self.steps(policy)
        ahead = sorted(self.reached(steps, [s]))
        trapped = [t for t in ahead if self.gamma == 1 and self.is_trapped(policy, t)]
        if any(self.r[t][policy[t] > 0].any() for t in trapped):
            return None
        if s in trapped:
            return 0.0
        rest = [t for t in ahead if t not in trapped]
        system = np.eye(len(rest)) - self.gamma * steps[np.ix_(rest, rest)]
        return np.linalg.solve(system, (policy * self.r).sum(axis=1)[rest])[rest.index(s)]

    def agreeing(self, s, seen):
        shown = [i for i in range(self.count) if seen >> i & 1]
        return [t for t in self.states if all(self.features[t, shown] == self.features[s, shown])]

    def partial_policy(self, s, seen):
        alike = self.agreeing(s, seen)
        sums = sum(self.weights[t] * self.policy[t] for t in alike) * self.legal[s]
        if not sums.any():
            sums = sum(self.policy[t] for t in alike) * self.legal[s]
        return sums / sums.sum()

    def worth(self, method, s, seen):
        if method == "shapley":
            return self.partial_policy(s, seen)
        if method in ("value", "belief"):
            alike = self.agreeing(s, seen)
            weights = {t: self.weights[t] for t in alike if self.weights[t]}
            weights = weights or dict.fromkeys(alike, 1)
            values = [self.return_from(self.policy, t) for t in weights]
            values = list(self.estimates[list(weights)]) if method == "belief" else values
            return None if None in values else np.average(values, weights=list(weights.values()))
        played = self.policy.copy()
        for t in {"sverl-local": [s], "sverl-global": self.states}[method]:
            played[t] = self.partial_policy(t, seen)
        return self.return_from(played, s)

    def game(self, method, s):
        game = [self.worth(method, s, seen) for seen in range(2**self.count)]
        return None if any(worth is None for worth in game) else np.array(game)

    def shapley_values(self, game):
        """What each feature adds, averaged over every order of seeing them."""
        orders = list(permutations(range(self.count)))
        values = np.zeros((self.count, *game.shape[1:]))
        for order in orders:
            seen = 0
            for feature in order:
                values[feature] += game[seen | 1 << feature] - game[seen]
                seen |= 1 << feature
        return values / len(orders)
