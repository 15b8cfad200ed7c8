"""Checks of a user's tables. Each gives clean arrays, or a ValueError that says what is wrong."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import quoted

MAX_STATES = 5_000
MAX_FEATURES = 16
MAX_ACTIONS = 256
MAX_ENTRIES = 250_000_000
"""The limit on the entries of T, which has S² A."""
MAX_NONZERO = 40_000_000
"""The limit on the entries of T that are not zero."""
MAX_REWARD = 1e100

ROW_SLACK = 1e-12
"""If a row of T sums to within this of 1, that action never ends the episode."""
SUM_SLACK = 1e-6
"""How far from 1 a start or a policy may sum. It covers the rounding of 32-bit floats."""


class Transitions(NamedTuple):
    """The entries of T(s, a, s′) that are not zero. If a step is listed twice, its chances add."""

    state: Indices
    action: Indices
    next: Indices
    chance: Floats

    def where(self, kept: Flags) -> "Transitions":
        """The entries for which `kept` is true."""
        return Transitions(self.state[kept], self.action[kept], self.next[kept], self.chance[kept])


def amounts(name: str, given: NDArray[Any], rows: Indices | None = None) -> Floats:
    """Rewards or values as floats, which are small enough for their sums not to overflow."""
    floats = given.astype(np.float64)
    each(name, floats, abs(floats) <= MAX_REWARD, f"a number within ±{MAX_REWARD:g}", rows)
    return floats


def size(states: int, actions: int) -> None:
    """Refuses a problem that is too large, before anything of its size is allocated."""
    at_most(MAX_ACTIONS, actions, "actions")
    at_most(MAX_ENTRIES, states**2 * actions, "entries in transitions (S² A)")


def at_most(limit: int, count: int, what: str, advice: str = "") -> None:
    """Raises a ValueError that gives both numbers, if the count is over the limit."""
    if count > limit:
        raise ValueError(f"This MDP has {count:,} {what}. The limit is {limit:,}.{advice}")


def as_array(name: str, given: object) -> NDArray[Any]:
    """A user's array or nested lists as an array, or a ValueError if the lists are ragged."""
    try:
        return np.asarray(given)
    except ValueError:
        raise ValueError(f"The rows of {name} have different lengths.") from None


def numeric(name: str, given: object, axes: str, **lengths: int) -> NDArray[Any]:
    """`given` as an array of numbers that has these axes, such as "SA". It is not a copy.

    An axis that is not among `lengths` may have any length but 0.
    """
    array, wanted = as_array(name, given), f"({', '.join(axes)})"
    if array.dtype.kind not in "biuf":
        raise ValueError(
            f"{name} is {quoted(array.tolist())}. Use an array of numbers of shape {wanted}."
        )
    shape = tuple(map(lengths.get, axes, array.shape))
    if array.ndim != len(axes) or array.shape != shape or not array.size:
        known = ", ".join(f"{axis} = {length}" for axis, length in lengths.items())
        raise ValueError(f"{name} has shape {array.shape}. Use {wanted}, with {known}.")
    return array


def features(given: ArrayLike) -> NDArray[Any]:
    """(S, F): what each feature is in each state, as finite numbers or text."""
    table = as_array("features", given)
    if table.ndim != 2 or not table.size:
        raise ValueError(f"features has shape {table.shape}. Use (S, F): a row for each state.")
    at_most(MAX_STATES, len(table), "states")
    at_most(MAX_FEATURES, table.shape[1], "features")
    # Numbers beside text stay numbers, where numpy would turn them into text.
    table = table.copy() if table.dtype.kind in "biuf" else np.array(given, dtype=object)
    each("features", table, np.vectorize(_is_feature)(table), "a finite number, or text")
    return table


def legal(given: ArrayLike | None, states: int, actions: int) -> Flags:
    """(S, A): which actions each state allows. None allows them all."""
    if given is None:
        return np.ones((states, actions), dtype=bool)
    flags = numeric("legal", given, "SA", S=states, A=actions)
    each("legal", flags, (flags == 0) | (flags == 1), "True or False")
    if not (some := flags.any(axis=1)).all():
        raise ValueError(f"legal[{some.argmin()}] allows no action. List unfinished states only.")
    return flags.astype(bool)


def transitions(given: ArrayLike | Transitions, legal: Flags) -> tuple[Transitions, Floats]:
    """The transitions of the legal actions, and the (S, A) chance that each ends the episode.

    `given` is a user's (S, A, S) table, or `Transitions` whose chances are known to be above 0.
    """
    if not isinstance(given, Transitions):
        dense = numeric("transitions", given, "SAS", S=len(legal), A=legal.shape[1])
        at_most(MAX_NONZERO, int(np.count_nonzero(dense)), "transitions that are not zero")
        each("transitions", dense, dense >= 0, "a probability from 0 to 1")
        places = np.nonzero(dense)
        given = Transitions(places[0], places[1], places[2], dense[places])
    # Three times the 32-bit float nearest to ⅓ misses 1 by far more than ROW_SLACK.
    slack = SUM_SLACK if given.chance.dtype == np.float32 else ROW_SLACK
    state, action, following, chance = given.where(legal[given.state, given.action])
    chance = chance.astype(np.float64)
    sums = np.zeros(legal.shape)
    np.add.at(sums, (state, action), chance)
    each("The sum of transitions", sums, sums <= 1 + slack, "chances that sum to 1 or less")
    whole = sums >= 1 - slack
    chance /= np.where(whole, sums, 1)[state, action]
    return Transitions(state, action, following, chance), np.where(whole | ~legal, 0, 1 - sums)


def distribution(
    name: str, given: NDArray[Any], rows: Indices | None = None, advice: str = ""
) -> Floats:
    """Probabilities that sum to 1 along the last axis. An error's message ends with `advice`."""
    chances = given.astype(np.float64)
    is_chance = (chances >= 0) & (chances <= 1 + SUM_SLACK)
    each(name, chances, is_chance, f"a probability from 0 to 1{advice}", rows)
    sums = chances.sum(axis=-1)
    is_whole = abs(sums - 1) <= SUM_SLACK
    each(f"The sum of {name}", sums.round(9), is_whole, f"chances that sum to 1{advice}", rows)
    return chances / sums[..., None]


def names(kind: str, given: Iterable[str] | None, count: int) -> tuple[str, ...]:
    """A different name for each of `count` features or actions. For None, they are numbered."""
    if given is None:
        return tuple(f"{kind} {number}" for number in range(count))
    is_list = isinstance(given, Iterable) and not isinstance(given, str | set | frozenset)
    found = tuple(map(str, given)) if is_list else ()
    if len(found) != count or len(set(found)) != count:
        raise ValueError(f"{kind}_names is {quoted(given)}. Use a list of {count} different names.")
    return found


def each(
    name: str, array: NDArray[Any], good: Flags, wanted: str, rows: Indices | None = None
) -> None:
    """Refuses the first entry that is not `good`. `rows` are the user's numbers for the rows."""
    if not good.all():
        place = np.argwhere(~good)[0].tolist()
        shown = place if rows is None else [int(rows[place[0]]), *place[1:]]
        raise ValueError(f"{name}{shown or ''} is {quoted(array.item(*place))}. Use {wanted}.")


def _is_feature(item: object) -> bool:
    return isinstance(item, str | np.bool_) or (isinstance(item, Real) and math.isfinite(item))
