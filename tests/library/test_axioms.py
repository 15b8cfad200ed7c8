import direct
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from explain import METHODS, Explainer, positions, shapley_values

COALITIONS = np.arange(512)
games = st.integers(0, 2**32 - 1).map(lambda seed: np.random.default_rng(seed).normal(size=512))
players = st.integers(0, 8)
GRID = np.arange(9).reshape(3, 3)
SYMMETRIES = [np.rot90(grid, turns).ravel() for grid in (GRID, GRID.T) for turns in range(4)]


@given(games)
def test_efficiency(game):
    assert shapley_values(game).sum() == pytest.approx(game[-1] - game[0])


@given(games, players, players)
def test_symmetry(game, i, j):
    swapped = np.where(COALITIONS >> i & 1 == COALITIONS >> j & 1, 0, 1 << i | 1 << j) ^ COALITIONS
    values = shapley_values(game + game[swapped])
    assert values[i] == pytest.approx(values[j])


@given(games, players)
def test_null_player(game, i):
    assert shapley_values(game[COALITIONS & ~(1 << i)])[i] == pytest.approx(0, abs=1e-12)


@given(games, games)
def test_linearity(first, second):
    combined = shapley_values(first + 3 * second)
    assert_allclose(combined, shapley_values(first) + 3 * shapley_values(second), atol=1e-12)


def test_the_solver_follows_the_formula():
    game = np.random.default_rng(0).normal(size=512)
    assert_allclose(shapley_values(game), direct.shapley(game), atol=1e-12)


def test_gloves():
    """One left glove and two right ones: the textbook's 2/3, 1/6, 1/6."""
    assert_allclose(shapley_values([0, 0, 0, 1, 0, 1, 0, 1]), [2 / 3, 1 / 6, 1 / 6])


@pytest.mark.parametrize("game", [[], [1], [1, 2, 3], 5])
def test_a_game_needs_a_value_for_each_coalition(game):
    with pytest.raises(ValueError, match="2ⁿ values"):
        shapley_values(game)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "settings", [{}, {"opponent": "random", "hidden": "uniform", "gamma": 0.8}]
)
def test_every_position_is_efficient_and_symmetric(method, settings):
    table = Explainer(**settings).explain_all(method)
    assert table.boards == positions()
    assert_allclose(table.values.sum(axis=1), table.full - table.baseline, atol=1e-12)
    row = {board: index for index, board in enumerate(table.boards)}
    for cells in SYMMETRIES:
        images = [row["".join(board[cell] for cell in cells)] for board in table.boards]
        expected = table.values[:, cells]
        expected = expected[:, :, cells] if method == "shapley" else expected
        assert_allclose(table.values[images], expected, atol=1e-12)


def test_interactions():
    explainer = Explainer()
    pairs = explainer.explain("....O.X.X").interactions()
    assert_allclose(pairs, pairs.T)
    assert not pairs.diagonal().any()
    assert abs(pairs).max() == pairs[6, 8] == pytest.approx(0.28, abs=0.005)
    by_move = explainer.explain("....O.X.X", "shapley").interactions()
    assert_allclose(by_move[:, :, 7], pairs, atol=1e-12)  # Here the score is P(b1) − 1.


def test_overall_is_the_mean_over_visited_positions():
    visits = direct.Direct(direct.minimax, direct.random).visits
    explainer = Explainer("minimax", "random", hidden="uniform")
    table = explainer.explain_all("sverl-global")
    p = np.array([visits[direct.view_of(board)] for board in table.boards])
    assert_allclose(explainer.overall().values, p @ table.values / p.sum(), atol=1e-12)


def test_gains_by_size_average_to_the_value():
    result = Explainer().explain("....O.X.X", "shapley")
    gains = result.for_move("b1").gains_by_size(6)
    game = result.game[:, 7]
    assert gains[[0, 8]] == pytest.approx([game[64] - game[0], game[511] - game[511 - 64]])
    assert gains.mean() == pytest.approx(result.values[6, 7])
    assert_allclose(result.gains_by_size(6)[:, 7], gains)
