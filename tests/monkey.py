"""Random input, and what the screen must show after it. For the desktop and the browser alike."""

from functools import lru_cache

import numpy as np

from explain import Explainer
from explain.tictactoe.rules import is_finished, to_move

KEYS = [*"123456789" * 3, *"pmgouabitxhsvcd[]wylkfjenrz", *["space", "left", "right", "tab"] * 2]
KEYS += ["return", "return", "escape", "escape", "escape"]
BAD_FILES = ["", "{}", "[" * 100_000, '{"X........": [1]}', '{"\\u0000\\ud800": 1}']
SMALL_FILE = '{".........": [0,0,0,0,1,0,0,0,0], "X...O....": [0,1,2,3,4,5,6,7,8]}'


@lru_cache(maxsize=4)
def explainer_for(settings):
    """Not the game's own, so that its caches are on trial too."""
    return Explainer(**vars(settings))


def acceptable(state):
    """The rows of nine values that would be true of this board and these settings."""
    explainer, history = explainer_for(state.settings), state.history
    if state.lens == "overall":
        return explainer.overall().values[None]
    turns = [b for b in history.boards[: history.at + 1] if not is_finished(b)]
    turns = [b for b in turns if state.settings.seat in ("either", to_move(b).lower())]
    if not turns:
        return np.empty((0, 9))
    if state.lens == "moves":
        return explainer.explain(turns[-1], "shapley").values
    values = explainer.explain(turns[-1], state.method).values
    return values.T[[mark == "." for mark in turns[-1]]] if values.ndim == 2 else values[None]
