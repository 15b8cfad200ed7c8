"""Other libraries read our results and agree with them. None is a dependency of the product."""

import matplotlib
import numpy as np
import pytest
import shapiq
from manual import ROOT, run_examples

from explain import METHODS, Explainer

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
