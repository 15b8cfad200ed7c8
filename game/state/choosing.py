"""Actions that change the policy, the method or another setting."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from explain import Policy
from explain.tictactoe.agents import BUILT_IN, Q_LEARNER, games_trained, q_learner_after
from explain.tictactoe.qlearning import STAGES
from explain.tictactoe.settings import HIDDEN, SEATS

from .model import ROLES, Role, State
from .viewing import tell

Choice = TypeVar("Choice")

CHOICES: dict[str, Sequence[object]] = {
    "hidden": HIDDEN,
    "gamma": (1.0, 0.9, 0.7, 0.5),
    "loss": (-1.0, 0.0, -2.0),
    "seat": SEATS,
}


def with_settings(state: State, **changes: Any) -> State:
    return replace(state, settings=replace(state.settings, **changes))


def next_setting(name: str, state: State) -> State:
    return with_settings(state, **{name: _after(getattr(state.settings, name), CHOICES[name])})


def players(role: Role, state: State) -> list[str]:
    """The names on offer for a role, with the Q-learner at its present stage."""
    current, own = getattr(state.settings, role), state.own(role)
    learner = Q_LEARNER if games_trained(current) is None else current
    return [learner if name == Q_LEARNER else name for name in BUILT_IN] + (
        [own.name] if own else []
    )


def choose_player(role: Role, name: str, state: State) -> State:
    return with_settings(state, **{role: name})


def next_player(role: Role, state: State) -> State:
    """Passes over a user's function that fails under the present settings, and says why."""
    names = players(role, state)
    chosen = choose_player(role, _after(getattr(state.settings, role), names), state)
    try:
        _ = chosen.explainer
    except ValueError as error:
        return tell(str(error), choose_player(role, names[0], state))
    return chosen


def train(direction: int, state: State) -> State:
    """The next stage of the Q-learner in play. If there is none, it becomes the policy."""
    trained = {role: games_trained(getattr(state.settings, role)) for role in ROLES}
    role: Role = next((role for role in ROLES if trained[role] is not None), "policy")
    games = trained[role]
    stages = STAGES[::direction]
    if games is not None:
        stages = tuple(stage for stage in stages if (stage - games) * direction > 0) or (games,)
    return choose_player(role, q_learner_after(stages[0]), state)


def methods(state: State) -> tuple[str, str, str]:
    """The methods on offer, with SVERL-P as it was last used."""
    return "shapley", "sverl-global" if state.lens == "overall" else state.sverl, "value"


def choose_method(method: str, state: State) -> State:
    lens = "cells" if state.lens in ("overall", "moves") else state.lens
    sverl = method if method.startswith("sverl") else state.sverl
    return replace(state, method=method, sverl=sverl, lens=lens)


def next_method(state: State) -> State:
    return choose_method(_after(state.shown_method, methods(state)), state)


def toggle_global(state: State) -> State:
    is_global = state.shown_method == "sverl-global"
    return choose_method("sverl-local" if is_global else "sverl-global", state)


def adopt(role: Role, policy: Policy, state: State) -> State:
    """Puts a policy in a role, and keeps it at hand if it is the user's own."""
    state = choose_player(role, policy.name, state)
    if policy.name in BUILT_IN or games_trained(policy.name) is not None:
        return state
    return (
        replace(state, own_policy=policy)
        if role == "policy"
        else replace(state, own_opponent=policy)
    )


def ask_for_file(role: Role, state: State) -> State:
    return replace(state, request="open", loading_as=role)


def _after(current: Choice, choices: Sequence[Choice]) -> Choice:
    return choices[(choices.index(current) + 1) % len(choices) if current in choices else 0]
