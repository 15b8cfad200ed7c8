"""Solving one of each set of turned and mirrored boards gives what solving them all does."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from explain import Explainer, as_policy, positions
from explain.sverl.sight import Sight
from explain.tictactoe.passes import backward_pass
from explain.tictactoe.views import (
    POSITIONS,
    SYMMETRIES,
    VIEWS,
    all_views,
    is_symmetric,
    later_turns,
    position_row,
)


def test_a_view_s_images_are_the_view_turned_and_mirrored():
    views = all_views()
    assert len({tuple(symmetry) for symmetry in SYMMETRIES}) == 8
    assert np.array_equal(views.cells[views.images], views.cells[:, SYMMETRIES])


@pytest.mark.parametrize("name", ["random", "casual", "minimax"])
def test_the_smallest_preference_makes_a_table_asymmetric(name):
    table = as_policy(name).table(np.arange(VIEWS)).copy()
    assert is_symmetric(table)
    table[position_row("....O.X.X"), 0] += 1e-13
    assert not is_symmetric(table)


def test_turns_alone_or_a_mirror_alone_are_not_enough():
    row = position_row("XO.......")
    for kept in [0, 1, 2, 3], [0, 4]:
        table = np.zeros((VIEWS, 9))
        table[all_views().images[row, kept]] = 1
        assert not is_symmetric(table)


@pytest.mark.parametrize(
    "settings",
    [{"opponent": "casual"}, {"policy": "casual", "hidden": "uniform", "gamma": 0.9, "loss": -3}],
)
def test_the_short_pass_equals_the_whole_one(settings):
    environment = Explainer(**settings).environment
    sight, opponent = Sight(environment), environment.opponent

    def choose(batch, q):
        return (sight.policy(batch) * q).sum(axis=1)

    def solve(symmetric, *questions):
        values = np.full((POSITIONS + 2, 512), np.nan)
        for rows in questions:
            unsolved = rows[np.isnan(values[rows, 0])]
            list(backward_pass(unsolved, choose, opponent, environment.settings, values, symmetric))
            assert not np.isnan(values[rows]).any()
        return values

    short = solve(True, later_turns(position_row(".....O..X")), environment.rows)
    assert_allclose(short, solve(False, environment.rows), rtol=0, atol=1e-12)


@pytest.mark.parametrize("role", ["policy", "opponent", "beside"])
def test_a_lopsided_player_in_any_role_gets_lopsided_results(role):
    explainer = Explainer(**{"opponent": "casual", role: "mystery15"})
    a3, b3, c3, *_, a1, b1, c1 = explainer.explain(positions()[0], "sverl-global").values
    assert [a3, c3] == pytest.approx([c3, a3]) and [a1, c1] == pytest.approx([c1, a1])
    assert abs(b3 - b1) > 1e-4
