"""The game's own words, against the rules."""

import pytest

from explain import positions
from explain.tictactoe.rules import legal_moves, play, winning_lines
from game.lenses.commentary import describe_move, situation, verdict


@pytest.mark.parametrize(
    ("board", "cell", "words"),
    [
        (".........", 4, "X played b2, taking the centre"),
        ("..OXXOOX.", 1, "X played b3, winning with the middle column"),
        ("..OXXOOX.", 8, "X played c1, passing up the win on b3"),
        ("X.O.O...X", 6, "X played a1, blocking the diagonal with a fork"),
        ("XO..X...O", 6, "X played a1, a fork: two threats at once"),
        ("X...O....", 1, "X played b3, threatening the top row"),
        ("XOXXOOOX.", 8, "X played c1, filling the board"),
    ],
)
def test_moves(board, cell, words):
    assert describe_move(board, cell) == words


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (".........", "With perfect play, every move here draws"),
        ("X........", "O holds the draw only with b2"),
        ("XO.......", "X can force a win"),
        ("X.O.O.X.X", "O faces a fork, and can block only one line"),
        ("XX.OO....", "X can win on c3"),
    ],
)
def test_positions(board, words):
    assert situation(board) == words


def test_wins_blocks_and_forks_are_true_everywhere():
    def wins(board):
        return [cell for cell in legal_moves(board) if winning_lines(play(board, cell))]

    for board in positions():
        assert ("can win" in situation(board)) == bool(wins(board))
        for cell in legal_moves(board):
            after, words = play(board, cell), describe_move(board, cell)
            assert ("winning" in words) == bool(winning_lines(after))
            if "leaving" in words:
                assert wins(after)
            if "fork" in words and not wins(after):
                assert all(wins(play(after, reply)) for reply in legal_moves(after))
                assert "kept" not in verdict(board, cell)
