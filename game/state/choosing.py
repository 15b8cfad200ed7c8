"""Actions that change a player, the method or another setting."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from explain import Policy, Settings
from explain.sverl.methods import BY_NAME, SVERL_GLOBAL, SVERL_LOCAL, Method
from explain.tictactoe.agents import BUILT_IN, Q_LEARNER, STAGES, games_trained, q_learner_after
from explain.tictactoe.settings import HIDDEN, SEATS

from .model import ONLY_METHOD, OWN, Lens, Own, Role, State
from .viewing import choose_lens

Choice = TypeVar("Choice")

CHOICES: dict[str, Sequence[Any]] = {
    "hidden": HIDDEN,
    "gamma": (1.0, 0.9, 0.7, 0.5),
    "loss": (-1.0, 0.0, -2.0),
    "seat": SEATS,
}
OPPONENTS_ONLY = ("casual",)


def choose(setting: str, value: Any, state: State) -> State:
    return replace(state, settings=replace(state.settings, **{setting: value}))


def next_choice(setting: str, state: State) -> State:
    return choose(setting, _after(vars(state.settings)[setting], CHOICES[setting]), state)


def choose_preset(preset: State, state: State) -> State:
    """Another state's method and settings, for the agent that is being explained."""
    agent = {"policy": state.settings.policy, "seat": state.player("policy").seat}
    settings = replace(preset.settings, **agent)  # type: ignore[arg-type]
    return choose_method(preset.method, replace(state, settings=settings))


def players(role: Role, state: State) -> list[str]:
    """The names on offer for a role, with the Q-learner at the stage where it was left."""
    hidden = () if role == "opponent" else OPPONENTS_ONLY
    names = [name for name in BUILT_IN if name not in hidden or name == state.name(role)]
    names[names.index(Q_LEARNER)] = learner(role, state)
    return [*names, OWN] if role in state.own else names


def learner(role: Role, state: State) -> str:
    name = state.name(role)
    return state.learners.get(role, Q_LEARNER) if games_trained(name) is None else name


def choose_player(role: Role, name: str, state: State) -> State:
    """An agent that knows one side only brings its seat with it, and takes it away again."""
    state = replace(state, learners={**state.learners, role: learner(role, state)})
    if role == "rival":
        return replace(state, rival=name)
    chosen = choose(role, name, state)
    old, new = (each.player("policy") for each in (state, chosen))
    return chosen if old.seat == new.seat else choose("seat", new.seat, chosen)


def next_player(role: Role, state: State) -> State:
    return choose_player(role, _after(state.name(role), players(role, state)), state)


def train(direction: int, state: State) -> State:
    """The next stage of the Q-learner in play. If there is none, it returns as the policy."""
    roles: tuple[Role, ...] = ("policy", "opponent")
    for role in roles:
        if (games := games_trained(state.name(role))) is not None:
            further = (stage for stage in STAGES[::direction] if (stage - games) * direction > 0)
            return choose_player(role, q_learner_after(next(further, games)), state)
    return choose_player("policy", learner("policy", state), state)


def adopt(role: Role, own: Own, state: State) -> State:
    """Gives a role to a policy. The user's last agent becomes the one to compare the new with."""
    if is_built_in(own.policy):
        return choose_player(role, own.policy.name, state)
    if role == "policy" and role in state.own:
        state = adopt("rival", state.own[role], state)
    if state.name(role) == OWN:
        state = choose_player(role, Settings.policy, state)
    return choose_player(role, OWN, replace(state, own={**state.own, role: own}))


def introduce(role: Role, own: Own, state: State) -> State:
    """Adopts a file that has just been opened, and turns to what its owner wants to know first."""
    lens = {"policy": Lens.AGENT, "rival": Lens.COMPARE}.get(role, state.lens)
    return choose_lens(lens, adopt(role, own, state))


def is_built_in(policy: Policy) -> bool:
    return policy.name in BUILT_IN or games_trained(policy.name) is not None


def families() -> dict[str, list[Method]]:
    """The methods, grouped as the buttons show them."""
    grouped: dict[str, list[Method]] = {}
    for method in BY_NAME.values():
        grouped.setdefault(method.family, []).append(method)
    return grouped


def choose_method(method: Method, state: State) -> State:
    last = BY_NAME[state.chosen_method]
    return replace(
        state,
        chosen_method=method.name,
        variants={**state.variants, last.family: last.name, method.family: method.name},
        lens=Lens.WHY if state.lens in ONLY_METHOD else state.lens,
    )


def choose_family(family: str, state: State) -> State:
    last = BY_NAME[state.chosen_method]
    usual = SVERL_GLOBAL if family == SVERL_GLOBAL.family else families()[family][0]
    name = last.name if last.family == family else state.variants.get(family, usual.name)
    return choose_method(BY_NAME[name], state)


def next_family(state: State) -> State:
    return choose_family(_after(state.method.family, list(families())), state)


def toggle_global(state: State) -> State:
    return choose_method(SVERL_LOCAL if state.method is SVERL_GLOBAL else SVERL_GLOBAL, state)


def _after(current: Choice, choices: Sequence[Choice]) -> Choice:
    return choices[(choices.index(current) + 1) % len(choices) if current in choices else 0]
