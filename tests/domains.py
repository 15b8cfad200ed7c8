"""The domains of Beechey, Smith and Şimşek (2023), built from their maps."""

import gymnasium
import numpy as np

from explain import MDP

NORTH, EAST, SOUTH, WEST = range(4)
MAPS = {  # The last row is y = 0. Episodes start on an S, or anywhere if there is none.
    "A": "GG .. SS",
    "B": "GG .. #. SS",
    "C": "G# .. #. SS",
    "D": "....#.#..# .......... .#........ ..#..#.... #.G#...#.# "
    "##........ ...#...... .......... .##..#..## ..#.#.....",
}


def gridworld(name, **options):
    """Each step costs 1, and reaching a goal adds 10, or 20 in D. Walls stop the agent."""
    rows = MAPS[name].split()[::-1]
    squares = {(x, y): square for y, row in enumerate(rows) for x, square in enumerate(row)}
    states = [place for place, square in squares.items() if square in ".S"]
    transitions = np.zeros((len(states), 4, len(states)))
    rewards = np.full((len(states), 4), -1.0)
    for row, (x, y) in enumerate(states):
        for action, target in enumerate([(x, y + 1), (x + 1, y), (x, y - 1), (x - 1, y)]):
            if squares.get(target) == "G":
                rewards[row, action] += 20 if name == "D" else 10
            else:
                transitions[row, action, states.index(target) if target in states else row] = 1
    start = np.array([squares[place] == "S" or "S" not in MAPS[name] for place in states])
    options = {"feature_names": ["x", "y"], **options}
    return MDP(states, transitions, rewards, start / start.sum(), **options)


def taxi(gamma):
    env = gymnasium.make("Taxi-v4")
    return MDP.from_gymnasium(env, features=env.unwrapped.decode, gamma=gamma)
