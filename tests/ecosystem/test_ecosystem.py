"""Other libraries read our results and agree with them. None is a dependency of the product."""

import matplotlib
import numpy as np
import pettingzoo_agent
import pytest
import shapiq
import train_open_spiel
from manual import ROOT, run_examples
from open_spiel.python import rl_environment
from pettingzoo.classic.tictactoe import tictactoe

from explain import CELL_NAMES, METHODS, Explainer

matplotlib.use("Agg")


@pytest.mark.parametrize("method", METHODS)
def test_shapiq_agrees_on_values_and_pairs(method):
    result = Explainer("q-learner@10000", "random").explain("X...O...X", method).for_move()
    solver = shapiq.ExactComputer(
        n_players=9, game=lambda seen: result.game[seen @ 2 ** np.arange(9)]
    )
    values, pairs = solver("SV", 1), solver("SII", 2)
    assert [values[(cell,)] for cell in range(9)] == pytest.approx(result.values, abs=1e-12)
    first, second = np.triu_indices(9, 1)
    theirs = [pairs[pair] for pair in zip(first.tolist(), second.tolist(), strict=True)]
    assert theirs == pytest.approx(result.interactions()[first, second], abs=1e-12)
    assert max(map(abs, theirs)) > 1e-3


def test_the_adapter_shows_the_agent_what_pettingzoo_would():
    env, luck = tictactoe.env(), np.random.default_rng(0)
    for _ in range(20):
        env.reset()
        view = np.zeros(9, dtype=np.int64)
        while not any(env.terminations.values()):
            observation = env.last()[0]
            for name, array in pettingzoo_agent.observe(view).items():
                assert np.array_equal(array, observation[name])
            chosen = pettingzoo_agent.agent(observation)
            assert pettingzoo_agent.policy(view) == chosen % 3 * 3 + chosen // 3
            action = luck.choice(np.flatnonzero(observation["action_mask"]))
            env.step(action)
            view[action % 3 * 3 + action // 3] = 1
            view = -view


@pytest.mark.parametrize("page", ["ecosystem.md", "your-agent.md"])
def test_the_docs_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run_examples(ROOT / "docs" / page, capsys) >= 4


def test_open_spiels_agent_plays_as_we_read_it_and_loses_the_lost_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    learner, explainer = train_open_spiel.train(), Explainer("late.json")
    environment = rl_environment.Environment("tic_tac_toe")
    step = environment.reset()
    for cell in map(CELL_NAMES.index, explainer.worst_case().line):
        if step.observations["current_player"] == 0:
            theirs = learner.step(step, is_evaluation=True).probs
            assert explainer.policy.probabilities(str(environment.get_state)) == pytest.approx(
                theirs
            )
            assert theirs[cell] > 0
        step = environment.step([cell])
    assert step.rewards == [-1, 1]
