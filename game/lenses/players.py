"""The controls that choose who has a role."""

from functools import partial

from explain.report import words
from explain.tictactoe.agents import Q_LEARNER, STAGES, games_trained, q_learner_after

from ..intents import Control
from ..picture.blocks import Choices
from ..state import choosing
from ..state.model import OWN, Role, State


def choices(role: Role, state: State) -> list[Control]:
    return [_choice(role, name, state) for name in choosing.players(role, state)]


def chosen(role: Role, state: State) -> Control:
    return _choice(role, state.name(role), state)


def stages(role: Role, state: State) -> list[Control]:
    """Each stage of training, if the Q-learner has the role."""
    if games_trained(state.name(role)) is None:
        return []
    return [
        _choice(role, q_learner_after(games), state)._replace(
            name=f"{role} stage {games}", label=_brief(games), note=""
        )
        for games in STAGES
    ]


def training(role: Role, state: State) -> Choices:
    """Those as a setting, which takes no room if there are none."""
    controls = stages(role, state)
    return Choices("", "Games trained" if controls else "", controls)


def _choice(role: Role, name: str, state: State) -> Control:
    games = games_trained(name)
    return Control(
        f"{role} {name if games is None else Q_LEARNER}",
        words.label(state.own[role].policy.name if name == OWN else name),
        partial(choosing.choose_player, role, name),
        note="" if games is None else f"{_brief(games)} games",
        lit=name == state.name(role),
    )


def _brief(games: int) -> str:
    return f"{games // 1000}k" if games >= 1000 else str(games)
