"""Other libraries read our results and agree with them. None is a dependency of the product."""

import gymnasium
import matplotlib
import numpy as np
import pandas as pd
import pytest
import shapiq
from manual import ROOT, run_examples

from explain import MDP, METHODS, Explainer, as_policy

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


@pytest.mark.parametrize("page", ["ecosystem.md", "your-agent.md"])
def test_the_docs_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run_examples(ROOT / "docs" / page, capsys) >= 3


def test_a_pandas_series_is_read_by_its_index_at_every_door():
    q = pd.Series(range(9, 0, -1), index=[4, 0, 2, 6, 8, 1, 3, 5, 7])
    by_function = as_policy(lambda view: q, numbers="q")
    by_dict = as_policy({"." * 9: q}, numbers="q,only-first=x,not-symmetric,first-tie")
    assert [policy.probabilities("." * 9).argmax() for policy in (by_function, by_dict)] == [4, 4]

    lake = MDP.from_gymnasium(gymnasium.make("FrozenLake-v1"), features=lambda s: divmod(s, 4))
    best = lake.optimal_policy()
    frame = pd.DataFrame(best, index=lake.observations).iloc[::-1, ::-1]
    for agent in frame, lambda s: frame.loc[s]:
        assert lake.explainer(agent).score() == pytest.approx(lake.explainer(best).score())
    moves = frame.idxmax(axis=1)
    assert lake.explainer(moves).score() == lake.explainer(moves.to_dict()).score() > 0.5
