"""The Q-learner, and finding mistakes."""

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import direct
import numpy as np
import pytest

from explain import Explainer

ROOT = Path(__file__).parents[2]


def test_the_documented_command_remakes_the_checkpoints(tmp_path):
    command = [sys.executable, ROOT / "build/checkpoints.py", tmp_path / "again.npy"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert (tmp_path / "again.npy").read_bytes() == (
        ROOT / "explain/tictactoe/q_learner.npy"
    ).read_bytes()


def test_training_helps_at_every_stage():
    stages = ["@0", "@100", "@1,000", "@3000", "@10000", ""]
    losses = [Explainer(f"q-learner{stage}", "random").outcomes().loss for stage in stages]
    assert losses[0] == pytest.approx(Explainer("random", "random").outcomes().loss)
    assert losses == sorted(set(losses), reverse=True)


def test_minimax_makes_no_mistakes_against_itself():
    assert Explainer().mistakes() == []
    assert Explainer().mistake("....O.X.X") is None


def test_minimax_misses_chances_against_random_but_never_blunders():
    explainer = Explainer("minimax", "random")
    assert {explainer.mistake(board).blunder for board, _ in explainer.mistakes()} == {False}
    assert "missed chance" in str(explainer.mistake(explainer.mistakes()[0][0]))


def test_costs_follow_the_definition():
    second = direct.Direct(direct.random, direct.random, gamma=0.9, loss=-2)
    best = cache(lambda s: max(second.q(s, a, best) for a in direct.free(s)))
    total = sum(second.visits.values())
    expected = {
        s: visits
        / total
        * sum(second.policy(s)[a] * (best(s) - second.q(s, a, best)) for a in direct.free(s))
        for s, visits in second.visits.items()
    }
    found = Explainer("random", "random", gamma=0.9, loss=-2).mistakes()
    costs = {direct.view_of(board): cost for board, cost in found}
    assert costs == pytest.approx({s: cost for s, cost in expected.items() if cost >= 1e-12})
    ranked = [cost for _, cost in found]
    assert ranked == pytest.approx(sorted(ranked, reverse=True))


@pytest.mark.parametrize("policy", ["random", "minimax"])
def test_advice_is_honest_about_perfect_play(policy):
    explainer = Explainer(policy, "random")
    for board, _ in explainer.mistakes():
        mistake, view = explainer.mistake(board), direct.view_of(board)
        ends = {
            move: np.sign(-direct.score(direct.after(view, move))) for move in direct.free(view)
        }
        played, better = ends[mistake.played], ends[mistake.better]
        assert mistake.better_return > mistake.played_return
        assert ("fare worse" in str(mistake)) == (better < played)
        assert mistake.blunder == ("A blunder" in str(mistake))
        assert mistake.blunder == (played < max(ends.values()))
        assert len(set(re.findall(r"scores (\S*\d)", str(mistake)))) == 2


def test_a_missed_block_is_found_and_named(flawed_file):
    mistake = Explainer(flawed_file).blunder("....O.X.X")
    assert (mistake.better, mistake.blunder, mistake.played_return) == (7, True, -1)
