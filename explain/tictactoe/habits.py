"""How an agent turns a file's numbers into moves, and the words of `numbers` that say so."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Flags
from explain.sverl.refusals import one_of, quoted


class Habits(NamedTuple):
    """The answer to each of the `QUESTIONS`, or "" for none, in the order that they are asked."""

    rows: str = ""
    empty: str = ""
    numbering: str = ""
    order: str = ""
    kind: str = ""
    marks: str = ""
    symmetry: str = ""
    direction: str = ""
    missing: str = ""
    wins: str = ""
    ties: str = ""

    def before(self, habit: str) -> "Habits":
        """These habits without the one that is named, and without those that follow it."""
        return Habits(*self[: self._fields.index(habit)])


class Question(NamedTuple):
    """Something about an agent that only its author can tell us."""

    text: str
    answers: dict[str, str]
    """Each word for `numbers`, and what it means. The commonest is first."""
    code: dict[str, str]
    """For each word, a line that the author of such an agent might have written."""


QUESTIONS = Habits(
    rows="It has numbers on taken cells. Are its rows in our order? If not, save each one with "
    "its board.",
    empty="Which sign is an empty cell?",
    kind="What are its numbers?",
    numbering="Does it count the cells from 0 or from 1?",
    order="It has numbers on taken cells. In what order does it number the cells?",
    marks="Does the agent play {} or {}, and who begins?",
    symmetry="Does each board stand for its rotations and reflections too?",
    direction="Does the agent play its highest number or its lowest?",
    missing="What is a move worth if the file has no number for it?",
    wins="The file has no won board. Does the agent take a win in one?",
    ties="When several moves are equally good, which does it play?",
)
ANSWERS = {
    "rows": {"our-rows": "By number of marks, then alphabetically"},
    "kind": {
        "q": "Q-values: it plays the best",
        "weights": "Weights: it plays in proportion",
        "afterstates": "Values of the board after the move",
        "logits": "Logits: it plays their softmax",
    },
    "numbering": {"from-0": "Cells from 0", "from-1": "Cells from 1"},
    "order": {
        "by-rows": "Row by row, from the top",
        "by-columns": "Column by column",
        "keypad": "Row by row, from the bottom",
        "letter-rows": "The letter is the row",
    },
    "marks": {"x-first": "The first player is {}", "o-first": "The first player is {1}"},
    "symmetry": {
        "symmetric": "One board for all its symmetries",
        "not-symmetric": "Each board for itself",
    },
    "direction": {
        "highest": "It plays the highest",
        "o-lowest": "It plays the lowest as second player",
        "x-lowest": "It plays the lowest as first player",
        "lowest": "It always plays the lowest",
    },
    "missing": {"listed-moves": "Only listed moves are played"},
    "wins": {"takes-wins": "It takes any win", "values-only": "A win is a move left out"},
    "ties": {
        "first-tie": "A tie goes to the first move",
        "split-ties": "Ties are split at random",
        "first-or-random": "The first, but unlisted boards at random",
        "first-as-stored": "The first on the board as it is stored",
        "last-tie": "A tie goes to the last move",
        "first-listed": "The first in its dict's own order",
        "last-listed": "The last in its dict's own order",
    },
}
"""For each habit, its words and what they mean. {} stands for the file's own marks."""
ANSWERS_WITH_A_VALUE = {
    "empty": ("empty", "An empty cell is {}"),
    "begins": ("marks", "Both marks, and {} begins"),
    "always": ("marks", "Always {}, and either begins"),
    "only-first": ("marks", "Only {}, which begins"),
    "only-second": ("marks", "Only {}, which moves second"),
    "missing": ("missing", "A move left out is worth {}"),
}
"""For words such as always=o and missing=0.5: the habit, and what the word means."""
CODE = {
    "our-rows": "for board in explain.positions():",
    "empty": "board = [{}] * 9",
    "from-0": "board[cell] = mark",
    "from-1": "board[cell - 1] = mark",
    "by-rows": "cell = 3 * row + column",
    "by-columns": "cell = 3 * column + row",
    "keypad": "cell = 3 * (2 - row) + column",
    "letter-rows": 'row = "abc".index(name[0])',
    "q": "max(q, key=q.get)",
    "weights": "random.choices(moves, weights)",
    "afterstates": "value[board_after(move)]",
    "logits": "random.choices(moves, softmax(logits))",
    "begins": "first = {}; my_mark = turn",
    "always": "my_mark = {}; first = random.choice(marks)",
    "only-first": "my_mark = {}; first = my_mark",
    "only-second": "my_mark = {}; first = their_mark",
    "symmetric": "table[min(rotations_and_flips(board))]",
    "not-symmetric": "table[board]",
    "highest": "max(q, key=q.get)",
    "o-lowest": "best = max if my_mark == first else min",
    "x-lowest": "best = min if my_mark == first else max",
    "lowest": "min(q, key=q.get)",
    "missing": "table.get(key, {})",
    "listed-moves": "moves = [move for move in moves if move in q]",
    "takes-wins": "if wins(move): return move",
    "values-only": "value.get(board_after(move), default)",
    "first-tie": "max(q, key=q.get) or np.argmax(q)",
    "split-ties": "random.choice(best_moves)",
    "first-or-random": "if board not in table: random.choice(moves)",
    "first-as-stored": "rotate_back(np.argmax(table[rotated]))",
    "last-tie": "for move in moves: if q[move] >= best:",
    "first-listed": "max(q, key=q.get)",
    "last-listed": "for move in q: if q[move] >= best:",
}
"""For each word that a question offers, the code that it stands for. {} is the word's value."""
LISTED_TIES = ("first-listed", "last-listed")
"""The words for an agent that goes through a dict of values in the dict's own order."""
HABIT_OF = {word: habit for habit, words in ANSWERS.items() for word in words}
NUMBER = r"[-+]?(\d{1,30}\.?\d{0,30}|\.\d{1,30})(e[-+]?\d\d?)?"


class MisfitError(ValueError):
    """A word of `numbers` cannot be true of this agent."""


def parse_habits(numbers: str | None) -> Habits:
    """The habits that words such as "q,first-tie" give, or a ValueError for an unknown word."""
    said: dict[str, str] = {}
    text = "" if numbers is None else str(numbers).lower().replace(" ", "")
    for typed in filter(None, text.replace("as-listed", "not-symmetric,values-only").split(",")):
        name, _, value = typed.partition("=")
        if name == "missing" and re.fullmatch(NUMBER, value):
            habit, word = name, missing_word(float(value))
        elif name != "missing" and name in ANSWERS_WITH_A_VALUE and value:
            habit, word = ANSWERS_WITH_A_VALUE[name][0], typed
        else:
            word = one_of("numbers", typed, list(HABIT_OF), ", missing=NUMBER or always=MARK")
            habit = HABIT_OF[word]
        if said.setdefault(habit, word) != word:
            raise MisfitError(f"numbers is {quoted(numbers)}. Drop {word!r} or {said[habit]!r}.")
    return Habits(**said)


def after_ties(best: Flags, ties: str, ranks: NDArray[np.integer]) -> Flags:
    """Which of the (n, 9) best moves it plays. `ranks` numbers the cells as the agent does."""
    if ties == "split-ties":
        return best
    ranks = np.where(best, -ranks if ties.startswith("last") else ranks, np.int8(127))
    return ranks == ranks.min(axis=1, keepdims=True)


def missing_word(value: float) -> str:
    """The word that gives this value to the moves that a file leaves out."""
    return f"missing={float(value) + 0.0}".removesuffix(".0")


def question(habit: str, words: Iterable[str], marks: tuple[str, str] = ("X", "O")) -> Question:
    """The question about one habit, with these answers. `marks` are the file's own two."""
    answers = {word: describe(word, marks) for word in words}
    code = {word: _filled(CODE[word.partition("=")[0]], word) for word in answers}
    if "first-tie" in code and code.keys() & {"first-listed", "first-as-stored"}:
        code["first-tie"] = "max(sorted(moves), key=q.get)"  # This q has an order of its own.
    return Question(getattr(QUESTIONS, habit).format(*marks), answers, code)


def describe(word: str, marks: tuple[str, str]) -> str:
    """What a word means, short enough for a button. `marks` are the file's own two."""
    name, _, value = word.partition("=")
    if value:
        return _filled(ANSWERS_WITH_A_VALUE[name][1], word)
    return ANSWERS[HABIT_OF[word]][word].format(*marks)


def _filled(text: str, word: str) -> str:
    """The text with the word's value in place of {}, such as the O of always=o."""
    value = word.partition("=")[2]
    return text.format(value.upper() if len(value) == 1 else value)
