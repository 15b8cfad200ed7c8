"""Our numbers against other people's."""

import tomllib
from pathlib import Path

import pytest

from explain import Explainer, positions, shapley_values

REFERENCE = tomllib.loads(Path(__file__).with_name("reference.toml").read_text("utf-8"))


@pytest.mark.parametrize(
    ("case", "tolerance"),
    [(case, 0.002) for case in REFERENCE["paper"]] + [(case, 1e-9) for case in REFERENCE["exact"]],
)
def test_reference_figures(case, tolerance):
    explainer = Explainer(**case.get("settings", {}))
    if case["method"] == "overall":
        result = explainer.overall()
    else:
        result = explainer.explain(case["board"], case["method"]).for_move(case.get("move"))
    for field in {"values", "baseline", "full"} & set(case):
        assert getattr(result, field) == pytest.approx(case[field], abs=tolerance)


def test_known_counts():
    assert [len(positions(seat)) for seat in ("either", "x", "o")] == [4520, 2423, 2097]
    explainer = Explainer()
    assert sum(explainer.explain(board).met for board in positions()) == 868


def test_positions_are_in_the_documented_order():
    assert list(positions()) == sorted(positions(), key=lambda board: (-board.count("."), board))


def test_random_play_has_the_known_odds():
    """X wins 737 of 1,260 random games, and 160 are drawn."""
    outcomes = Explainer("random", "random", seat="x").outcomes()
    assert outcomes == pytest.approx((737 / 1260, 160 / 1260, 363 / 1260))


@pytest.mark.parametrize("opponent", ["random", "minimax"])
@pytest.mark.parametrize("policy", ["minimax", "q-learner"])
def test_never_loses(policy, opponent):
    assert Explainer(policy, opponent).outcomes().loss == 0


def test_random_gets_credit_by_luck():
    assert Explainer("random").explain("XX.OO....").values[2] == pytest.approx(0.25, abs=0.005)


def test_the_later_papers_behaviour_differs_only_by_not_normalising_over_legal_moves():
    """The figures in docs/methods.md, under "The two papers"."""
    explainer, board = Explainer(), "....O.X.X"
    guesses = [explainer.guesses(board, seen, None) for seen in range(512)]
    game = [sum(guess.share * guess.chances[7] for guess in each) for each in guesses]
    ours = explainer.explain(board, "shapley").for_move("b1")
    assert [round(x, 3) for x in (game[0], shapley_values(game)[6])] == [0.111, 0.313]
    assert [round(x, 3) for x in (ours.baseline, ours.values[6])] == [0.167, 0.281]
