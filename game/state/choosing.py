"""Actions that change an agent, the method or another setting."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from explain.sverl.methods import BY_NAME, SVERL_GLOBAL, SVERL_LOCAL, Method
from explain.tictactoe.agents import BUILT_IN, Q_LEARNER, STAGES, games_trained, q_learner_after
from explain.tictactoe.settings import HIDDEN, SEATS

from .agents import Role
from .model import WHY, Preset, State

Choice = TypeVar("Choice")

CHOICES: dict[str, Sequence[Any]] = {
    "hidden": HIDDEN,
    "gamma": (1.0, 0.9, 0.7, 0.5),
    "loss": (-1.0, 0.0, -2.0),
    "seat": SEATS,
}
OPPONENTS_ONLY = ("casual",)


def choose(setting: str, value: Any, state: State) -> State:
    """Gives one field of `Settings` a value. A value that is not allowed is a ValueError."""
    return replace(state, settings=replace(state.settings, **{setting: value}))


def next_choice(setting: str, state: State) -> State:
    """Gives a setting the next of its `CHOICES`."""
    return choose(setting, _after(vars(state.settings)[setting], CHOICES[setting]), state)


def choose_preset(preset: Preset, state: State) -> State:
    """Takes a preset's method and settings, and keeps the agent that is being explained."""
    seat = state.player("policy").seat
    settings = replace(preset.settings, policy=state.settings.policy, seat=seat)
    return choose_method(preset.method, replace(state, settings=settings))


def players(role: Role, state: State) -> list[str]:
    """The names of the agents on offer for a role."""
    names = [name for name in BUILT_IN if role == "opponent" or name not in OPPONENTS_ONLY]
    names[names.index(Q_LEARNER)] = learner(role, state)
    names += state.loaded
    return names if state.name(role) in names else [*names, state.name(role)]


def learner(role: Role, state: State) -> str:
    """The name of the Q-learner at the stage of training that this role has, or last had."""
    name = state.name(role)
    return state.learners.get(role, Q_LEARNER) if games_trained(name) is None else name


def choose_player(role: Role, name: str, state: State) -> State:
    """Gives a role to an agent. A policy that knows one side only brings that seat with it."""
    if games_trained(last := state.name(role)) is not None:
        state = replace(state, learners={**state.learners, role: last})
    if role == "rival":
        return replace(state, rival=name)
    chosen = choose(role, name, state)
    old, new = (each.player("policy") for each in (state, chosen))
    return chosen if old.seat == new.seat else choose("seat", new.seat, chosen)


def next_player(role: Role, state: State) -> State:
    """Gives a role to the next agent on offer."""
    return choose_player(role, _after(state.name(role), players(role, state)), state)


def train(direction: int, state: State) -> State:
    """Takes the Q-learner one stage up (1) or down (−1). With no role, it becomes the policy."""
    roles: tuple[Role, ...] = ("policy", "opponent")
    for role in roles:
        if (games := games_trained(state.name(role))) is not None:
            further = (stage for stage in STAGES[::direction] if (stage - games) * direction > 0)
            return choose_player(role, q_learner_after(next(further, games)), state)
    return choose_player("policy", learner("policy", state), state)


def families() -> dict[str, list[Method]]:
    """The methods, grouped as the buttons show them."""
    grouped: dict[str, list[Method]] = {}
    for method in BY_NAME.values():
        grouped.setdefault(method.family, []).append(method)
    return grouped


def choose_method(method: Method, state: State) -> State:
    """Chooses a method, and leaves any lens that has a method of its own."""
    last = BY_NAME[state.chosen_method]
    return replace(
        state,
        chosen_method=method.name,
        variants={**state.variants, last.family: last.name, method.family: method.name},
        lens_name=WHY if state.lens.method else state.lens_name,
    )


def choose_family(family: str, state: State) -> State:
    """Chooses the method of this family that was used last."""
    last = BY_NAME[state.chosen_method]
    usual = SVERL_GLOBAL if family == SVERL_GLOBAL.family else families()[family][0]
    name = last.name if last.family == family else state.variants.get(family, usual.name)
    return choose_method(BY_NAME[name], state)


def next_family(state: State) -> State:
    """Chooses the next family of methods."""
    return choose_family(_after(state.method.family, list(families())), state)


def toggle_global(state: State) -> State:
    """Chooses global SVERL-P or, if that is on screen, local SVERL-P."""
    return choose_method(SVERL_LOCAL if state.method is SVERL_GLOBAL else SVERL_GLOBAL, state)


def _after(current: Choice, choices: Sequence[Choice]) -> Choice:
    return choices[(choices.index(current) + 1) % len(choices) if current in choices else 0]
