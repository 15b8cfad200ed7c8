"""Random input, and what the screen must show after it. For the desktop and the browser alike."""

import json
from functools import lru_cache

import numpy as np

from explain import Explainer
from explain.tictactoe.rules import is_finished, to_move
from game.state.model import Lens

KEYS = [*"123456789" * 3, *"pmgouabitxhsvcd[]wylkfjenrz", *["space", "left", "right", "tab"] * 2]
KEYS += ["return", "return", "down", "up", "escape", "escape", "escape"]
BAD_FILES = ["", "{}", "[" * 100_000, '{"X........": [1]}', '{"\\u0000\\ud800": 1}', "a,b\n1,2\n"]
SMALL_FILE = '{".........": [0,0,0,0,1,0,0,0,0], "X...O....": [0,1,2,3,0,5,6,7,8]}'
Q_FILE = json.dumps({"X        ": {"4": 0.4, "1": -0.9}, "X   O   X": {"1": 0.1, "2": -1.0}})
DOUBTFUL_FILE = json.dumps({"X........": [0, 0.2, 0.3, 0.2, 0.9, 0.1, 0.3, 0.1, 0.4]})
GOOD_FILES = [SMALL_FILE, Q_FILE, DOUBTFUL_FILE]


@lru_cache(maxsize=4)
def explainer_for(policy, opponent, beside, *settings):
    """Not the game's own, so that its caches are on trial too."""
    return Explainer(policy, opponent, *settings, beside=beside)


def explained_board(state):
    """The agent's last decision in Play, and otherwise the last board that it could move on."""
    history, settings, found = state.history, state.settings, None
    for index, board in enumerate(history.boards[: history.at + 1]):
        if not is_finished(board) and settings.seat in ("either", to_move(board).lower()):
            is_answer = state.match.playing and to_move(board) != state.you
            is_answer = is_answer and index >= state.match.set_up
            if is_answer or not (found and found[1]):
                found = board, is_answer
    return found and found[0]


def acceptable(state):
    """The rows of nine values that would be true of this screen. None, if it must show none."""
    board, settings = explained_board(state), state.settings
    if state.guessing and board and state.puzzle not in state.guesses:
        return np.empty((0, 9))
    explainer = explainer_for(
        state.player("policy"),
        state.player("opponent"),
        state.player("rival") if state.lens is Lens.COMPARE else None,
        *(settings.hidden, settings.gamma, settings.loss, settings.seat),
    )
    if state.lens is Lens.OVERALL:
        return explainer.overall().values[None]
    if not board:
        return np.empty((0, 9))
    if state.lens is Lens.MOVES:
        return explainer.explain(board, "shapley").values
    values = explainer.explain(board, state.method.name).values
    return values.T[[mark == "." for mark in board]] if values.ndim == 2 else values[None]
