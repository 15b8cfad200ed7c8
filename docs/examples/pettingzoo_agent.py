"""Explains an agent that was written for PettingZoo's tictactoe_v3."""

import numpy as np
from numpy.typing import NDArray

from explain import Explainer

Observation = dict[str, NDArray[np.int8]]


def agent(observation: Observation) -> int:
    """Stands for yours: it takes the centre if it can, and otherwise the first free square."""
    free = np.flatnonzero(observation["action_mask"])
    return 4 if 4 in free else int(free[0])


def observe(view: NDArray[np.int64]) -> Observation:
    """PettingZoo numbers its squares down the columns, and we number ours along the rows."""
    squares = view.reshape(3, 3).T
    planes = np.stack([squares == 1, squares == -1], axis=-1)
    mask = squares.ravel() == 0
    return {"observation": planes.astype(np.int8), "action_mask": mask.astype(np.int8)}


def policy(view: NDArray[np.int64]) -> int:
    column, row = divmod(agent(observe(view)), 3)
    return 3 * row + column


if __name__ == "__main__":
    print(Explainer(policy).explain("....O.X.X", "shapley"))
