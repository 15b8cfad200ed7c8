"""What an agent's numbers mean: as the user says in `numbers`, and as they look by themselves."""

import re
from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Flags, Floats
from explain.sverl.refusals import one_of, quoted

KINDS = {"q": "Q-values", "weights": "move weights", "afterstates": "values after the move"}
WORDS = {
    **{kind: ("kind", kind) for kind in KINDS},
    "x-first": ("first", "X"),
    "o-first": ("first", "O"),
    "highest": ("lowest", ""),
    "x-lowest": ("lowest", "X"),
    "o-lowest": ("lowest", "O"),
    "lowest": ("lowest", "XO"),
    "as-listed": ("as_listed", True),
}
"""Each gives one field of a `Meaning` its value. So does missing=NUMBER."""
MISSING = r"missing\s*=\s*([-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:e[-+]?\d\d?)?)"
COULD_BE_Q = "if they are Q-values, give --numbers q"
ROUNDING = 0.05  # How far from 1 the sum of nine probabilities with two decimals can be.


class Misfit(ValueError):
    """`numbers` names a kind that a table of this shape cannot hold."""


class Meaning(NamedTuple):
    """None is for what has not been said. As a text, it is the value of `numbers` that says it."""

    kind: str | None = None
    first: str | None = None
    """The mark to move when the marks are level."""
    lowest: str | None = None
    """The seats that play their lowest value."""
    missing: float | None = None
    """The value of a move that is left out."""
    as_listed: bool | None = None
    """Whether to add neither symmetric boards nor winning moves to the table."""

    def __str__(self) -> str:
        words = [word for word, (field, value) in WORDS.items() if getattr(self, field) == value]
        return ",".join(words if self.missing is None else [*words, f"missing={self.missing!r}"])

    def in_words(self) -> str:
        """Such as "As Q-values it plays the highest"."""
        given = [f"{self.first} to move when the marks are level"] * bool(self.first)
        given += [] if self.missing is None else [f"a move left out worth {self.missing:g}"]
        plays = {"": "the highest", "XO": "the lowest"}.get(
            self.lowest or "", f"the lowest as {self.lowest}"
        )
        return (
            f"As {KINDS[self.kind or 'weights']}"
            + (f", with {' and '.join(given)}," if given else "")
            + f" it plays {'each in proportion' if self.kind == 'weights' else plays}"
        )


def meaning_of(numbers: str | None) -> Meaning:
    """From words with commas between them, such as "q,o-first", or a ValueError."""
    if numbers is None:
        return Meaning()
    said = Meaning()
    for word in numbers.split(",") if isinstance(numbers, str) else [numbers]:
        if found := re.fullmatch(MISSING, str(word).strip().lower()):
            part: tuple[str, object] = "missing", float(found[1])
        else:
            part = WORDS[one_of("numbers", word, list(WORDS), " or missing=NUMBER")]
        if getattr(said, part[0]) not in (None, part[1]):
            raise ValueError(f"numbers is {quoted(numbers)}. Drop {word!r} or its opposite.")
        said = said._replace(**{part[0]: part[1]})  # type: ignore[arg-type]
    return said


class Looks(NamedTuple):
    """Which boards' numbers look like weights, in each of three ways."""

    shares: Flags
    """They add up to 1, to 100 or to nothing."""
    whole: Flags
    equal: Flags
    """Those that are not 0."""

    @property
    def like_weights(self) -> bool:
        return bool((self.shares | self.whole | self.equal).all())

    @property
    def could_be_q(self) -> bool:
        """Whether they are no probabilities, and would play differently as Q-values."""
        return not (self.shares | self.equal).all()


def looks_of(numbers: Floats, legal: Flags) -> Looks:
    """For (n, 9) numbers. None of them looks like weights if a legal move's is negative."""
    every = np.clip(np.nan_to_num(numbers), -1e300, 1e300)  # So that sums stay finite.
    numbers = np.where(legal, every, 0.0)
    largest, can_be = numbers.max(axis=1), numbers.min() >= 0
    shares = largest == 0
    for total in numbers.sum(axis=1), every.sum(axis=1):  # Taken cells may have a share.
        shares |= (abs(total - 1) < ROUNDING) | (abs(total - 100) < 100 * ROUNDING)
    whole = np.all(numbers == numbers.round(), axis=1)
    equal = np.all((numbers == largest[:, None]) | (numbers == 0), axis=1)
    return Looks(shares & can_be, whole & can_be, equal & can_be)
