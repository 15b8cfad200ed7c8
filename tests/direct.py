"""docs/methods.md written out directly and slowly, as a second opinion. It imports none of ours."""

from collections import Counter
from functools import cache
from itertools import product
from math import factorial

import numpy as np

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
EMPTY = (0,) * 9


def has_line(view):
    return any(view[a] == view[b] == view[c] != 0 for a, b, c in LINES)


def free(view):
    return [cell for cell in range(9) if view[cell] == 0]


@cache
def after(view, move):
    """As the other player sees it."""
    return tuple(-1 if cell == move else -view[cell] for cell in range(9))


@cache
def is_over(view):
    return has_line(view) or not free(view)


def view_of(board):
    mine = "X" if board.count("X") == board.count("O") else "O"
    return tuple(0 if mark == "." else 1 if mark == mine else -1 for mark in board)


@cache
def score(view):
    if is_over(view):
        return -(1 + len(free(view))) if has_line(view) else 0
    return max(-score(after(view, move)) for move in free(view))


def evenly(moves):
    return [(move in moves) / len(moves) for move in range(9)]


def minimax(view):
    view = tuple(map(int, view))
    return evenly([move for move in free(view) if -score(after(view, move)) == score(view)])


def random(view):
    return evenly(free(view))


def casual(view):
    return (normalise(minimax)(tuple(view)) + normalise(random)(tuple(view))) / 2


def declining(view):
    """Minimax, except that it plays any other move rather than win in one."""
    view = tuple(map(int, view))
    others = [move for move in free(view) if not has_line(after(view, move))]
    if 0 < len(others) < len(free(view)):
        return evenly(others)
    return minimax(view)


def shapley(game):
    def weight(size):
        return factorial(size) * factorial(8 - size) / factorial(9)

    return [
        sum(
            weight(c.bit_count()) * (game[c | 1 << i] - game[c])
            for c in range(512)
            if not c >> i & 1
        )
        for i in range(9)
    ]


def normalise(policy):
    def chances(view):
        weights = np.array(policy(np.array(view)), dtype=float) * (np.array(view) == 0)
        return weights / weights.sum()

    return cache(chances)


class Direct:
    def __init__(self, policy, opponent, hidden="on-policy", gamma=1.0, loss=-1.0, seat="either"):
        self.policy, self.opponent = normalise(policy), normalise(opponent)
        self.gamma, self.loss = gamma, loss
        self.value, self.whole_game = cache(self._value), cache(self._whole_game)
        views = [view for view in product((-1, 0, 1), repeat=9) if not is_over(view)]
        leads = {"either": (0, -1), "x": (0,), "o": (-1,)}[seat]
        real = [view for view in views if sum(view) in leads]
        self.views = views if (hidden, seat) == ("uniform", "either") else real
        self.visits = Counter({EMPTY: 1.0} if seat != "o" else {})
        for move in range(9 if seat != "x" else 0):
            self.visits[after(EMPTY, move)] += self.opponent(EMPTY)[move]
        for view in sorted(real, key=lambda view: -view.count(0)):
            for move in free(view):
                for chance, reached in self._replies(view, move):
                    if not is_over(reached):
                        self.visits[reached] += self.visits[view] * self.policy(view)[move] * chance
        self.w = np.array([self.visits[v] if hidden == "on-policy" else 1.0 for v in self.views])
        self.fallback = np.array([float(sum(view) in leads) for view in self.views])
        self.cells = np.array(self.views)
        self.chances = np.array([self.policy(view) for view in self.views])

    def game(self, board, method):
        s = view_of(board)
        if method == "shapley":
            return self.partial_policy(s)
        if method == "sverl-local":
            return self.partial_policy(s) @ [
                s[a] == 0 and self.q(s, a, self.value) for a in range(9)
            ]
        if method == "sverl-global":
            return self.whole_game(s)
        return self.partial_mean(s, self.value)

    def partial_mean(self, s, value):
        sums = self._sums(s, np.array([[value(view), 1] for view in self.views]), [1])
        return sums[:, 0] / sums[:, 1]

    def imagined(self, s, coalition):
        seen = [cell for cell in range(9) if coalition >> cell & 1]
        agree = (self.cells[:, seen] == np.array(s)[seen]).all(axis=1)
        w = self.w * agree
        if not (w @ self.chances)[free(s)].any():
            w = self.fallback * agree
        return {self.views[row]: w[row] / w.sum() for row in np.flatnonzero(w)}

    def q(self, view, move, value):
        if has_line(after(view, move)):
            return 1.0
        return sum(
            chance * (self.loss * has_line(s) if is_over(s) else self.gamma * value(s))
            for chance, s in self._replies(view, move)
        )

    def partial_policy(self, s):
        sums = self._sums(s, self.chances, free(s)) * (np.array(s) == 0)
        return sums / sums.sum(axis=1, keepdims=True)

    def _sums(self, s, table, normalising):
        differs = (self.cells != s) @ (1 << np.arange(9))
        rows = []
        for coalition in range(512):
            agree = np.flatnonzero(differs & coalition == 0)
            total = self.w[agree] @ table[agree]
            rows.append(total if total[normalising].any() else self.fallback[agree] @ table[agree])
        return np.array(rows)

    def _replies(self, view, move):
        theirs = after(view, move)
        replies = [] if is_over(theirs) else free(theirs)
        return [(self.opponent(theirs)[reply], after(theirs, reply)) for reply in replies]

    def _value(self, s):
        return sum(self.policy(s)[a] * self.q(s, a, self.value) for a in free(s))

    def _whole_game(self, s):
        chances = self.partial_policy(s)
        return sum(chances[:, a] * self.q(s, a, self.whole_game) for a in free(s))


def blunders(policy, seat="either"):
    """The views, of all that any opponent can lead to, where it can give up a forced result."""
    policy, found = normalise(policy), set()

    @cache
    def visit(view, agent_moves):
        for move in [] if is_over(view) else free(view):
            if agent_moves and policy(view)[move] == 0:
                continue
            if agent_moves and np.sign(-score(after(view, move))) < np.sign(score(view)):
                found.add(view)
            visit(after(view, move), not agent_moves)

    for agent_opens in {"either": (True, False), "x": (True,), "o": (False,)}[seat]:
        visit(EMPTY, agent_opens)
    return found


def worst_return(policy, agent_opens, gamma=1.0, loss=-1.0):
    """The least that any opponent can leave the agent, as of its first turn."""
    policy = normalise(policy)

    @cache
    def agent_turn(view):
        return sum(policy(view)[move] * opponent_turn(after(view, move)) for move in free(view))

    @cache
    def opponent_turn(view):
        if is_over(view):
            return float(has_line(view))
        replies = [after(view, move) for move in free(view)]
        return min(loss * has_line(s) if is_over(s) else gamma * agent_turn(s) for s in replies)

    return agent_turn(EMPTY) if agent_opens else opponent_turn(EMPTY) / gamma
