"""Small learners with the habits of real authors. Each saves its table, and knows how it plays.

None of this uses the reader. A board is a text of X, O and ".", and either mark may begin.
"""

import json
import random
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

from saved_agents import SWAP, after, as_csv, free, is_won

TURN = (6, 3, 0, 7, 4, 1, 8, 5, 2)
IMAGES = [tuple(range(9)), (2, 1, 0, 5, 4, 3, 8, 7, 6)]
for image in IMAGES:
    if len(IMAGES) < 8:
        IMAGES.append(tuple(image[cell] for cell in TURN))
# Who begins, and the agent's mark in that game. With two games of one beginner, it plays both.
GAMES = {
    "begins={x}": ["XX", "XO"],
    "begins={o}": ["OO", "OX"],
    "always={x}": ["XX", "OX"],
    "always={o}": ["OO", "XO"],
    "only-first={x}": ["XX"],
    "only-first={o}": ["OO"],
    "only-second={x}": ["OX"],
    "only-second={o}": ["XO"],
}
SIGNS = [(" ", "X", "O"), ("-", "x", "o"), (0, 1, -1), (0, 1, 2), (-1, 1, 0), (2, 0, 1)]
ORDERS = {"by-rows": range(9), "by-columns": (0, 3, 6, 1, 4, 7, 2, 5, 8)}


@cache
def least_image(board):
    return min(("".join(board[cell] for cell in image), image) for image in IMAGES)


@dataclass
class Learner:
    shape: str  # "lists", "legal moves", "tried moves", "afterstates", "beads" or "moves"
    marks: str
    ties: str
    symmetric: bool
    start: float
    taken: float  # What a list holds on taken cells.
    side: str  # Whose values they are: "own", "X's" or "costs".
    signs: tuple
    order: str
    backup: str  # "TD" or "Monte Carlo"
    draw: float
    idle_rows: bool
    takes_wins: bool
    stray: bool
    games: int
    table: dict = field(default_factory=dict, repr=False)

    @classmethod
    def trained(cls, seed):
        luck = random.Random(seed)
        pick = luck.choice
        shape = pick(
            ["lists", "lists", "legal moves", "tried moves", "afterstates"] * 2 + ["beads"]
        )
        is_q = shape not in ("afterstates", "beads")
        symmetric, start = luck.random() < 0.3, pick([0.0, 0.0, 0.5])
        ties = ["first-tie", "split-ties", "last-tie"] + ["first-or-random"] * is_q
        learner = cls(
            shape=shape,
            marks=pick(list(GAMES)),
            ties=pick(ties + ["first-as-stored"] * 2 * (symmetric and is_q)),
            symmetric=symmetric,
            start=4.0 if shape == "beads" else start,
            taken=pick([0.0, -99.0, start, None]),
            side="own" if shape == "beads" else pick(["own"] * 4 + ["X's", "costs"]),
            signs=pick(SIGNS),
            order=pick(["by-rows"] * 5 + ["by-columns"] * is_q),
            backup=pick(["TD", "TD", "Monte Carlo"]),
            draw=pick([0.0, 0.5]),
            idle_rows=is_q and luck.random() < 0.25,
            takes_wins=shape == "afterstates" and luck.random() < 0.3,
            stray=luck.random() < 0.3,
            games=pick([40, 150, 600]),
        )
        for _ in range(learner.games):
            learner.play(luck)
        return learner

    def sign(self, mark):
        """+1 if this mark plays its highest number, and −1 if its lowest."""
        return -1 if self.side == "costs" or (self.side, mark) == ("X's", "O") else 1

    def stored(self, board):
        return least_image(board) if self.symmetric else (board, IMAGES[0])

    def place(self, board, cell, mark):
        """The key of a move's number."""
        if self.shape == "afterstates":
            return self.stored(after(board, cell, mark))[0], None
        key, image = self.stored(board)
        return key, image.index(cell)

    def number(self, board, cell, mark):
        key, move = self.place(board, cell, mark)
        return self.table.get(key, {}).get(move, self.start)

    def chances(self, board, mark):
        """{cell: chance}, as the author's code would play."""
        numbers = {cell: self.sign(mark) * self.number(board, cell, mark) for cell in free(board)}
        if self.shape == "beads":
            return {cell: beads / sum(numbers.values()) for cell, beads in numbers.items()}
        wins = [cell for cell in numbers if self.takes_wins and is_won(after(board, cell, mark))]
        best = wins or [cell for cell in numbers if numbers[cell] == max(numbers.values())]
        key, image = self.stored(board)
        best.sort(key=lambda c: ORDERS[self.order][image.index(c) if "stored" in self.ties else c])
        is_listed = self.table.get(key) if self.shape == "tried moves" else key in self.table
        if self.ties == "last-tie":
            best = best[-1:]
        elif self.ties != "split-ties" and (is_listed or self.ties != "first-or-random"):
            best = best[:1]
        return dict.fromkeys(best, 1 / len(best))

    def play(self, luck):
        turn = luck.choice(GAMES[self.marks])[0]
        mine = [mark for first, mark in GAMES[self.marks] if first == turn]
        board, steps = "." * 9, []
        while "." in board and not is_won(board):
            cell = luck.choice(free(board))
            if turn in mine:
                if luck.random() > 0.3:
                    chances = self.chances(board, turn)
                    cell = luck.choices(list(chances), list(chances.values()))[0]
                steps.append((board, cell, turn))
            elif self.idle_rows:
                self.table.setdefault(self.stored(board)[0], {})
            board, turn = after(board, cell, turn), turn.translate(SWAP)
        results = {turn: -1, turn.translate(SWAP): 1} if is_won(board) else {}
        gains = {mark: results.get(mark, self.draw) * (1 - self.start) for mark in "XO"}
        for board, cell, mark in reversed(steps):
            key, move = self.place(board, cell, mark)
            old, sign = self.number(board, cell, mark), self.sign(mark)
            new = old + 0.3 * (self.start + sign * gains[mark] - old)
            if self.shape == "beads":
                new = max(1.0, old + {1: 3, 0: 1, -1: -1}[results.get(mark, 0)])
            if not (self.takes_wins and is_won(key)):
                self.table.setdefault(key, {})[move] = new
            best = max(sign * (self.number(board, c, mark) - self.start) for c in free(board))
            gains[mark] = 0.9 * (best if self.backup == "TD" else gains[mark])

    def saved(self, as_json=True):
        """The text of its file."""
        rows, numbering = {"": ""} if self.stray else {}, ORDERS[self.order]
        for board, learnt in self.table.items():
            cells = [self.signs[".XO".index(mark)] for mark in board]
            key = "".join(cells) if isinstance(cells[0], str) else str(tuple(cells))
            row = learnt if self.shape == "tried moves" else dict.fromkeys(free(board), self.start)
            if self.shape == "afterstates":
                rows[key] = learnt[None]
            elif self.shape == "lists":
                rows[key] = [(row | learnt).get(cell, self.taken) for cell in numbering]
            else:
                rows[key] = {numbering[cell]: number for cell, number in (row | learnt).items()}
        if as_json:
            return json.dumps(rows)
        if self.shape in ("lists", "afterstates"):
            lines = [[key, *(row if self.shape == "lists" else [row])] for key, row in rows.items()]
            return as_csv(None, lines)
        lines = [(key, *move) for key, row in rows.items() if row for move in row.items()]
        return as_csv(["state", "action", "value"], lines)

    def answers(self):
        """The words that its author would pick."""
        empty, x, o = (str(sign).lower() for sign in self.signs)
        lowest = ["xo"[first != mark] for first, mark in GAMES[self.marks] if self.sign(mark) < 0]
        directions = [f"{seat}-lowest" for seat in lowest]
        if len(lowest) == len(GAMES[self.marks]):
            directions = ["lowest"]
        return {
            f"empty={empty}",
            "from-0",
            self.order,
            {"afterstates": "afterstates", "beads": "weights"}.get(self.shape, "q"),
            self.marks.format(x=x, o=o),
            "symmetric" if self.symmetric else "not-symmetric",
            *(directions or ["highest"]),
            f"missing={self.start:g}",
            "takes-wins" if self.takes_wins else "values-only",
            self.ties,
        }

    def are_alike(self, board, mark, chances, ours):
        """Up to symmetry: no file says which way its author turns a board that is its own image."""
        gaps = Counter()
        for cell in free(board):
            gaps[self.stored(after(board, cell, mark))[0]] += ours[cell] - chances.get(cell, 0)
        images = {"".join(board[cell] for cell in image) for image in IMAGES}
        if (
            self.symmetric
            and len(images) < 8
            and self.ties in ("first-tie", "last-tie", "first-or-random")
        ):
            return True
        return max(map(abs, gaps.values())) < 1e-9

    def faults_of(self, policy):
        """The positions that the agent can be led to, and in which `policy` plays otherwise."""
        seats = {"xo"[first != mark] for first, mark in GAMES[self.marks]}
        if policy.seat != ("either" if len(seats) == 2 else min(seats)):
            return ["its seat"]
        faults = []
        for first, mark in GAMES[self.marks]:
            boards = {"." * 9} if first == mark else {after("." * 9, c, first) for c in range(9)}
            while boards:
                replies = set()
                for board in boards:
                    chances = self.chances(board, mark)
                    ours = policy.probabilities(board if first == "X" else board.translate(SWAP))
                    if not self.are_alike(board, mark, chances, ours):
                        faults.append(board)
                    replies |= {after(board, cell, mark) for cell in chances}
                theirs = mark.translate(SWAP)
                boards = {after(b, c, theirs) for b in replies if not is_won(b) for c in free(b)}
                boards = {board for board in boards if "." in board and not is_won(board)}
        return faults
