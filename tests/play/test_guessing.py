"""Guess first."""

import re

import pytest

from game.picture import theme


def test_every_number_is_hidden_until_the_student_has_guessed(game):
    game.open(game.click("settings", "guess true").report["link"])
    for tab in "blindfold", "pairs", "agent", "why":
        game.click(tab).wait()
        assert game.report["values"] is None and not re.search(r"\d\.\d\d", game.words + game.said)
        assert len({game.colour(cell) for cell in range(9)}) == 1 and "Your guess" in game.words
    assert "Right" in game.tap("cell 4").said and game.board == "........."
    assert game.tap("cell 6").wait().numbers == [""] * 9 and game.board == "....O.X.."
    assert "Not quite" in game.press("2").said and game.numbers[6] == "+0.31"


def test_a_guess_is_for_one_question_and_a_double_tap_plays_nothing(game):
    spot = game.open("v=2_guess=on").targets["cell 4"].center
    assert "Right" in game.click_at(spot, True).wait(0.1).click_at(spot, True).said
    assert game.board == "........." and "Your guess" in game.press("m").words


@pytest.mark.parametrize("view", ["overall", "blindfold", "pairs", "moves", "compare"])
def test_the_verdict_quotes_the_figure_on_the_board(game, view):
    said = game.open(f"v=2_moves=a1b2c1b1_view={view}_guess=on").tap("cell 4").said
    assert f"Not quite: you guessed b2, which has {game.numbers[4]}." in said
    assert "you guessed" not in game.click("pairs").said and "work together" in game.said
    assert "Your guess" in game.press("1").wait().words


def test_right_and_wrong_look_different(game):
    def colour(cell, word):
        game.open("v=2_moves=a1b2c1b1_guess=on").tap(f"cell {cell}")
        return next(text.colour for text in game.texts if text.text.startswith(word))

    assert (colour(6, "Right"), colour(0, "Not quite")) == (theme.SUCCESS, theme.ALERT)


def test_turning_it_off_keeps_the_game_as_it_is(game):
    game.open("v=2_guess=on").press("5 7").wait().click("settings", "guess false")
    assert game.report["link"] == "v=2_moves=a1b2" and game.report["values"]
