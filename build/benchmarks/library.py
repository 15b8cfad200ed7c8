"""The `explain` package, in units of one solve by shapiq."""

import random
from collections.abc import Callable
from functools import partial

import numpy as np
import shapiq

from benchmarks import Rows, in_units, median_seconds
from explain import METHODS, Explainer, Policy, compare, positions
from explain.tictactoe import qlearning

SETUPS = [
    ("minimax", "minimax", "on-policy"),
    ("random", "random", "uniform"),
    ("q-learner@10000", "random", "on-policy"),
]


def unit_seconds() -> float:
    game, bits = np.random.default_rng(0).random(512), 1 << np.arange(9)

    def solve() -> object:
        return shapiq.ExactComputer(n_players=9, game=lambda seen: game[seen @ bits])("SV", 1)

    return median_seconds(solve, 60)


def ten_against_one(story: Callable[[int], object]) -> str:
    """How many times longer it takes to explain ten checkpoints than one, in words."""
    times = [[median_seconds(partial(story, count), 1) for count in (10, 1)] for _ in range(15)]
    ten, one = np.median(times, axis=0)
    return f"{ten / one:.1f} × ({1000 * ten:.0f} ms)"


def board_story(count: int) -> object:
    """Explains one position for each of some new agents, which have made-up weights."""
    tables = np.random.default_rng(0).random((count, len(positions()), 9))
    agents = [Policy("checkpoint", each.__getitem__, each[:, 0] >= 0) for each in tables]
    beside = agents if count > 1 else None
    return [Explainer(agent, "casual", beside=beside).explain("....O.X.X") for agent in agents]


def rows() -> Rows:
    luck, boards, unit = random.Random(0), positions(), unit_seconds()

    def fresh(setup: tuple[str, str, str]) -> Explainer:
        return Explainer(*setup, gamma=luck.uniform(0.5, 1))

    def one(explainer: Explainer, method: str) -> object:
        return explainer.explain(luck.choice(boards), method).values.tolist()

    def worst_case(setup: tuple[str, str, str]) -> object:
        return fresh(setup).worst_case()

    def compared() -> object:
        both = compare("q-learner@1000", "q-learner@10000", opponent="casual")
        return both.explain(both.disagreements()[0][0])

    figure = partial(in_units, unit)

    def slowest(work: Callable[[tuple[str, str, str], str], object], repeats: int) -> str:
        seconds, method = max(
            (median_seconds(partial(work, setup, method), repeats), method)
            for setup in SETUPS
            for method in METHODS
        )
        return f"{figure(seconds)}, {method}"

    used = {setup: fresh(setup) for setup in SETUPS}
    yield "The unit", f"{1000 * unit:.2f} ms", ""
    yield "`explain`, explainer already used", slowest(lambda s, m: one(used[s], m), 2000), "0.01"
    yield "New `Explainer`, to its first answer", slowest(lambda s, m: one(fresh(s), m), 41), "3"
    yield (
        "New `Explainer` and `explain_all`",
        slowest(lambda s, m: fresh(s).explain_all(m), 9),
        "11",
    )

    yield (
        "New `Explainer` and `worst_case`",
        figure(max(median_seconds(partial(worst_case, setup), 21) for setup in SETUPS)),
        "2",
    )

    yield "Ten checkpoints on one background, against one alone", ten_against_one(board_story), "12"

    explainer = used[SETUPS[0]]
    others: dict[str, Callable[[], object]] = {
        "`explain` and `interactions`": lambda: explainer.explain(
            luck.choice(boards)
        ).interactions(),
        "New `Explainer` and `overall`": lambda: fresh(SETUPS[1]).overall(),
        "New `Explainer` and `mistakes`": lambda: fresh(SETUPS[1]).mistakes(),
        "New `Explainer` and `blunders`": lambda: fresh(SETUPS[1]).blunders(),
        "New `Explainer` and `explain_all`, belief": lambda: fresh(SETUPS[2]).explain_all("belief"),
        "New `Explainer` against Casual, to global SVERL-P of the empty board": lambda: Explainer(
            opponent="casual"
        ).explain(boards[0], "sverl-global"),
        "`imagined`, with no cell seen": lambda: used[SETUPS[1]].imagined(luck.choice(boards), 0),
        "`compare`, to its disagreements and a first answer": compared,
        "New `Explainer` of a trivial function": lambda: Explainer(lambda view: [1 / 9] * 9),
        "Training the Q-learner for 10,000 games": lambda: qlearning.train(10_000),
    }
    for work, call in others.items():
        yield work, figure(median_seconds(call, 9)), ""
