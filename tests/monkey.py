"""Random input, and what the screen must show after it. For the desktop and the browser alike."""

import json
from functools import lru_cache

import numpy as np

from explain import Explainer, as_policy
from explain.tictactoe.rules import is_finished, to_move

KEYS = [*"123456789" * 3, *"pmgouabitxhsvcd[]wferz", *["space", "left", "right", "tab"] * 2]
KEYS += ["return", "return", "down", "up", "page_down", "escape", "escape", "escape"]
BAD_FILES = ["", "{}", "[" * 100_000, '{"X........": [1]}', '{"\\u0000\\ud800": 1}', "a,b\n1,2\n"]
WEIGHTS = {".........": [0, 0, 0, 0, 1, 0, 0, 0, 0], "X...O....": [0, 1, 2, 3, 0, 5, 6, 7, 8]}
SMALL_FILE = json.dumps({"format": 2, "probabilities": WEIGHTS})
Q_FILE = json.dumps({"X        ": {"4": 0.4, "1": -0.9}, "X   O   X": {"1": 0.1, "2": -1.0}})
DOUBTFUL_FILE = json.dumps({"X........": [0, 0.2, 0.3, 0.2, 0.9, 0.1, 0.3, 0.1, 0.4]})
GOOD_FILES = [SMALL_FILE, Q_FILE, DOUBTFUL_FILE]


@lru_cache(maxsize=4)
def explainer_for(policy, opponent, beside, *settings):
    """Not the game's own, so that its caches are on trial too."""
    return Explainer(policy, opponent, *settings, beside=beside)


def marks_explained(state):
    seats = {state.settings.seat}
    if state.lens.compares:
        seats |= {state.player("policy").seat, state.player("rival").seat}
    return [mark for mark in "XO" if seats <= {"either", mark.lower()}]


def explained_board(state):
    """The agent's last decision in Play, and otherwise the last board that it could move on."""
    history, last, answer = state.history, None, None
    for index, board in enumerate(history.boards[: history.at + 1]):
        if not is_finished(board) and to_move(board) in marks_explained(state):
            last = board
            if state.match.playing and to_move(board) != state.match.side:
                answer = None if history.movers[index : index + 1] == ("you",) else board
    return answer or last


def is_asked_to_guess(state):
    if not state.underway or state.underway.activity.name != "guess" or not explained_board(state):
        return False
    about = [explained_board(state), state.chosen_method, *map(str, vars(state.settings).values())]
    return about not in map(str.split, state.underway.progress[0])


def acceptable(state):
    """The rows of nine values that would be true of this screen. None, if it must show none."""
    board, settings, lens = explained_board(state), state.settings, state.lens.name
    policy, marks, nothing = state.player("policy"), marks_explained(state), np.empty((0, 9))
    activity = state.underway and state.underway.activity.name
    stage = state.underway.progress[3] if activity == "mystery" else "game"
    if stage in ("overall", "example", "answer"):
        minimax, casual = as_policy("minimax"), as_policy("casual")
        own, best = explainer_for(policy, casual, minimax), explainer_for(minimax, casual, policy)
        if stage == "overall":
            return (own.overall().values - best.overall().values)[None]
        return np.array([own.explain(each, "sverl-global").values for each in own.blunders()])
    if stage == "naming" or state.missing or is_asked_to_guess(state) or not marks:
        return nothing
    rival = state.player("rival") if state.lens.compares else None
    seat = "either" if len(marks) == 2 else marks[0]
    rest = settings.hidden, settings.gamma, settings.loss, seat

    def values(agent, beside):
        explainer = explainer_for(agent, state.player("opponent"), beside, *rest)
        if lens.startswith("overall"):
            return explainer.overall().values[None]
        if not board:
            return nothing
        if lens == "moves":
            return explainer.explain(board, "shapley").values
        found = explainer.explain(board, state.method.name).values
        return found.T[[mark == "." for mark in board]] if found.ndim == 2 else found[None]

    return values(policy, rival) - (values(rival, policy) if lens.endswith("difference") else 0)
