"""From a user's tables to a `Problem`, or to a ValueError that names what is wrong with them."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import discount, quoted
from explain.sverl.tabular.problem import Problem, Transitions

MAX_STATES = 5_000
MAX_FEATURES = 16
MAX_ACTIONS = 256
MAX_ENTRIES = 250_000_000
"""The limit on the entries of T, which has S² A."""
MAX_NONZERO = 40_000_000
"""The limit on the entries of T that are not zero."""
MAX_REWARD = 1e100

ROW_SLACK = 1e-12
"""A row of T within this of 1 ends nothing."""
SUM_SLACK = 1e-6
"""How far from 1 a start or a policy may sum. It covers the rounding of 32-bit floats."""


def problem(
    features: ArrayLike,
    transitions: ArrayLike | Transitions,
    rewards: ArrayLike,
    start: ArrayLike,
    gamma: float,
    legal: ArrayLike | None,
    feature_names: Iterable[str] | None,
    action_names: Iterable[str] | None,
) -> Problem:
    """Checked, read-only copies of the arguments of `MDP`."""
    gamma = discount(gamma)
    table = _features(features)
    states, count = table.shape
    paid = _numbers("rewards", rewards, S=states, A=None)
    actions = paid.shape[1]
    check_size(states, actions)
    paid = paid.astype(np.float64)
    _each("rewards", paid, abs(paid) <= MAX_REWARD, f"a number within ±{MAX_REWARD:g}")
    allowed = _legal(legal, states, actions)
    steps, ending = _dynamics(transitions, allowed)
    starts = _distribution("start", _numbers("start", start, S=states))
    paid = np.where(allowed, paid, 0)
    for array in table, *steps, ending, paid, starts, allowed:
        array.flags.writeable = False
    names = _names("feature", feature_names, count), _names("action", action_names, actions)
    return Problem(table, steps, ending, paid, starts, gamma, allowed, *names)


def policy(mdp: Problem, table: NDArray[Any], rows: Indices) -> Floats:
    """(S, A): π(a | s), from probabilities of that shape or from one action for each state.

    `rows` are the numbers that the user knows the table's rows by, for an error to name.
    """
    states, actions = mdp.legal.shape
    if table.ndim == 1:
        is_action = np.isin(_numbers("policy", table, S=states), range(actions))
        _each("policy", table, is_action, f"an action from 0 to {actions - 1}", rows)
        table = np.eye(actions)[table.astype(int)]
    _numbers("policy", table, S=states, A=actions)
    try:
        chances = _distribution("policy", table, rows)
    except ValueError as error:
        raise ValueError(
            f"{error} If this is a table q of Q-values, explain its greedy policy with "
            "mdp.explainer(q.argmax(axis=1), estimates=q.max(axis=1))."
        ) from None
    is_allowed = mdp.legal | (chances == 0)
    _each("policy", chances, is_allowed, "0, since that action is not legal there", rows)
    return chances


def estimates(table: NDArray[Any], rows: Indices) -> Floats:
    """(S,): a checked copy of an agent's own values. `rows` are the user's numbers for them."""
    if table.ndim == 2:
        raise ValueError("estimates needs one number a state. For Q-values, give q.max(axis=1).")
    values = _numbers("estimates", table, S=len(rows)).astype(np.float64)
    _each("estimates", values, abs(values) <= MAX_REWARD, f"a number within ±{MAX_REWARD:g}", rows)
    return values


def check_size(states: int, actions: int) -> None:
    """Refuses a problem that is too large, before anything of its size is allocated."""
    at_most(MAX_STATES, states, "states")
    at_most(MAX_ACTIONS, actions, "actions")
    at_most(MAX_ENTRIES, states**2 * actions, "entries in transitions (S² A)")


def at_most(limit: int, size: int, what: str, advice: str = "") -> None:
    """Raises a ValueError that gives both numbers, if the size is over the limit."""
    if size > limit:
        raise ValueError(f"This MDP has {size:,} {what}. The limit is {limit:,}.{advice}")


def as_array(name: str, given: object) -> NDArray[Any]:
    """A user's array or nested lists as an array, or a ValueError if the lists are ragged."""
    try:
        return np.asarray(given)
    except ValueError:
        raise ValueError(f"The rows of {name} have different lengths.") from None


def _numbers(name: str, given: object, **shape: int | None) -> NDArray[Any]:
    """`given` as an array, or a ValueError unless it holds numbers and has this shape.

    A length of None stands for any length but 0. The array is not a copy.
    """
    array = as_array(name, given)
    wanted = f"({', '.join(shape)})" if name != "transitions" else "(S, A, S)"
    sizes = ", ".join(f"{axis} = {size}" for axis, size in shape.items() if size and axis in "SA")
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} is {quoted(given)}. Use an array of numbers of shape {wanted}.")
    fits = array.ndim == len(shape) and all(
        has > 0 and needs in (None, has)
        for has, needs in zip(array.shape, shape.values(), strict=True)
    )
    if not fits:
        raise ValueError(f"{name} has shape {array.shape}. Use {wanted}, with {sizes}.")
    return array


def _each(
    name: str, array: NDArray[Any], good: Flags, wanted: str, rows: Indices | None = None
) -> None:
    """Refuses the first entry that is not `good`. `rows` are the user's numbers for the rows."""
    if not good.all():
        first, *rest = place = np.argwhere(~good)[0].tolist()
        shown = place if rows is None else [int(rows[first]), *rest]
        raise ValueError(f"{name}{shown} is {quoted(array.item(*place))}. Use {wanted}.")


def _features(given: ArrayLike) -> NDArray[Any]:
    table = as_array("features", given)
    if table.ndim != 2 or not table.size:
        raise ValueError(f"features has shape {table.shape}. Use (S, F): a row for each state.")
    at_most(MAX_STATES, len(table), "states")
    at_most(MAX_FEATURES, table.shape[1], "features")
    # Numbers beside text stay numbers, where numpy would turn them into text.
    table = table.copy() if table.dtype.kind in "biuf" else np.array(given, dtype=object)
    _each("features", table, np.vectorize(_is_feature)(table), "a finite number, or text")
    return table


def _is_feature(item: object) -> bool:
    return isinstance(item, str | np.bool_) or (isinstance(item, Real) and math.isfinite(item))


def _legal(given: ArrayLike | None, states: int, actions: int) -> Flags:
    if given is None:
        return np.ones((states, actions), dtype=bool)
    flags = _numbers("legal", given, S=states, A=actions)
    _each("legal", flags, (flags == 0) | (flags == 1), "True or False")
    if not (some := flags.any(axis=1)).all():
        raise ValueError(f"legal[{some.argmin()}] allows no action. List unfinished states only.")
    return flags.astype(bool)


def _dynamics(given: ArrayLike | Transitions, legal: Flags) -> tuple[Transitions, Floats]:
    """The transitions of the legal actions, and the (S, A) chance that each ends the episode."""
    states, actions = legal.shape
    if not isinstance(given, Transitions):
        dense = _numbers("transitions", given, S=states, A=actions, next=states)
        at_most(MAX_NONZERO, int(np.count_nonzero(dense)), "transitions that are not zero")
        places = np.nonzero(dense)
        given = Transitions(places[0], places[1], places[2], dense[places])
    if not (good := given.chance >= 0).all():
        *place, chance = (column[good.argmin()].item() for column in given)
        raise ValueError(f"transitions{place} is {chance}. Use a probability from 0 to 1.")
    # Three times the 32-bit float nearest to ⅓ misses 1 by far more than ROW_SLACK.
    slack = SUM_SLACK if given.chance.dtype == np.float32 else ROW_SLACK
    state, action, following, chance = given.where(legal[given.state, given.action])
    chance = chance.astype(np.float64)
    sums = np.zeros(legal.shape)
    np.add.at(sums, (state, action), chance)
    if (sums > 1 + slack).any():
        place = np.argwhere(sums > 1 + slack)[0].tolist()
        raise ValueError(f"transitions{place} sums to {sums.item(*place)}, which is more than 1.")
    whole = sums >= 1 - slack
    chance /= np.where(whole, sums, 1)[state, action]
    return Transitions(state, action, following, chance), np.where(whole | ~legal, 0, 1 - sums)


def _distribution(name: str, given: NDArray[Any], rows: Indices | None = None) -> Floats:
    """Probabilities that sum to 1 along the last axis. `rows` number those of a table."""
    chances = given.astype(np.float64)
    is_chance = (chances >= 0) & (chances <= 1 + SUM_SLACK)
    _each(name, chances, is_chance, "a probability from 0 to 1", rows)
    sums = chances.sum(axis=-1, keepdims=True)
    if (wrong := abs(sums - 1) > SUM_SLACK).any():
        row = "" if rows is None else f"[{rows[wrong.argmax()]}]"
        raise ValueError(f"{name}{row} sums to {sums[wrong][0]:.9g}. It must sum to 1.")
    return chances / sums


def _names(kind: str, given: Iterable[str] | None, count: int) -> tuple[str, ...]:
    if given is None:
        return tuple(f"{kind} {number}" for number in range(count))
    listed = isinstance(given, Iterable) and not isinstance(given, str | set | frozenset)
    names = tuple(map(str, given)) if listed else ()
    if len(names) != count or len(set(names)) != count:
        raise ValueError(f"{kind}_names is {quoted(given)}. Use a list of {count} different names.")
    return names
