"""What agents are called on screen, and the controls that choose who has a role."""

from functools import lru_cache, partial

from explain.report import names
from explain.tictactoe.agents import Q_LEARNER, STAGES, games_trained, q_learner_after

from ..commands import Control
from ..picture.blocks import Choices
from ..state import choosing
from ..state.agents import OWN, Role
from ..state.history import UNKNOWN, USER
from ..state.model import OTHER, State

AGES = ("oldest", "older", "newer")


def label(name: str, state: State) -> str:
    """A short label for an agent. No two loaded agents have the same."""
    if name in state.loaded:
        return _loaded_label(name, state, names.MAX_LABEL)
    if name == UNKNOWN or name.startswith(OWN):
        return "Another agent"
    return names.label(name)


def full_label(name: str, state: State) -> str:
    """A longer label, which gives the Q-learner's stage of training too."""
    if name in state.loaded:
        return _loaded_label(name, state, names.MAX_FULL_LABEL)
    return label(name, state) if games_trained(name) is None else names.full_label(name)


def policy_label(state: State) -> str:
    """The short label of the agent that is being explained."""
    return label(state.settings.policy, state)


def side_label(mark: str, state: State) -> str:
    """Who played this mark in the game on the board: "You", an agent's label, or else the mark."""
    own, others = (state.history.movers_of(each) for each in (mark, OTHER[mark]))
    has_one_player = len(own) == 1 and UNKNOWN not in own
    has_an_opponent = others and not own & others
    if not (has_one_player and has_an_opponent):
        return mark
    return "You" if own == {USER} else label(own.pop(), state)


def choices(role: Role, state: State) -> list[Control]:
    """A control for each agent on offer for a role."""
    return [choice(role, name, state) for name in choosing.players(role, state)]


def choice(role: Role, name: str, state: State) -> Control:
    """The control that gives a role to one agent."""
    games = games_trained(name)
    return Control(
        f"{role} {name if games is None else Q_LEARNER}",
        label(name, state),
        partial(choosing.choose_player, role, name),
        note="" if games is None else f"{_brief(games)} games",
        lit=name == state.name(role),
    )


def stages(role: Role, state: State) -> list[Control]:
    """A control for each stage of training, if the Q-learner has the role."""
    if games_trained(state.name(role)) is None:
        return []
    return [
        choice(role, q_learner_after(games), state)._replace(
            name=f"{role} stage {games}", label=_brief(games), note=""
        )
        for games in STAGES
    ]


def training(role: Role, state: State) -> Choices:
    """The stages of training as a setting. It takes no room unless the Q-learner has the role."""
    controls = stages(role, state)
    return Choices("", "Games trained" if controls else "", controls)


def _loaded_label(name: str, state: State, limit: int) -> str:
    paths = tuple(agent.policy.name for agent in state.loaded.values())
    return _labels(paths, limit)[list(state.loaded).index(name)]


@lru_cache(maxsize=8)
def _labels(paths: tuple[str, ...], limit: int) -> list[str]:
    """A label for each file, oldest first. Versions of one file are told apart by their age."""
    unique = list(dict.fromkeys(paths))
    by_path = dict(zip(unique, names.distinct_labels(unique, limit), strict=True))
    labels = [by_path[path] for path in paths]
    for index, path in enumerate(paths):
        if paths.count(path) > 1:
            age = AGES[-paths[index:].count(path)]
            labels[index] = f"{names.label(path.removesuffix('.json'), limit - 9)} ({age})"
    return labels


def _brief(games: int) -> str:
    return f"{games // 1000}k" if games >= 1000 else str(games)
