"""The tour."""

import pytest
from player import SIZES

from game.activities.tour import STEPS

ACTIONS = ["7", "x", "7", "9", "m", "g", "u", "i"]
TAPS = ["cell 6", "step", "cell 6", "cell 8", "step", "step", "step", "step"]
FINDINGS = ["70%", "16%", "+0.26", "+1.19", "adds 0.00", "worth 0.00", "+0.22", "+0.26 more"]


@pytest.mark.parametrize("size", SIZES[:4])
@pytest.mark.parametrize("touch", [False, True])
def test_the_tour(game, touch, size):
    before = game.resize(size).press("a 1 2 p p").report["link"]
    game.press("t")
    for key, tap, finding in zip(ACTIONS, TAPS, FINDINGS, strict=True):
        asked = game.said
        assert all(t.scroll is None for t in game.canvas.targets if t.spot.name in (tap, "next"))
        if tap == "step" and touch:  # Twice, as people do.
            spot = game.targets[tap].center
            game.wait().click_at(spot, True).wait(0.1).click_at(spot, True)
        else:
            game.tap(tap) if touch else game.press(key)
        assert asked != game.said and finding in game.said
        game.tap("next") if touch else game.press("return")
    assert game.report["link"] == before


def test_the_tour_goes_back_and_names_things_before_it_uses_them(game):
    assert game.open("tour=3").click("previous").report["link"].endswith("tour=2")
    told = ""
    for step, key in enumerate(ACTIONS):
        for keys in "", key:
            told += game.open(f"tour={step + 1}").press(keys).said
            assert "pink" in told or not any(n.startswith("−") for n in game.numbers)
    assert told.index("SVERL-P") == told.index("a method called SVERL-P") + 16


@pytest.mark.parametrize("step", range(len(STEPS)))
def test_the_tour_stays_on_track_and_can_be_left(game, step):
    before = game.press("a 1 2").state
    start = game.press("t" + " return" * step).numbers
    assert game.press("p r space o a v").numbers == start
    assert "not part of this step" in game.words
    assert game.press("escape").state == before


@pytest.mark.parametrize("step", [3, 5, 8])
def test_the_tours_chart_stays_the_one_that_its_words_are_about(game, step):
    def panel():
        return [text.text for text in game.texts if text.area[0] > 840]

    before = game.open(f"tour={step}").press(ACTIONS[step - 1]) and panel()
    assert game.click("cell 2", button=3).press("tab tab") and panel() == before


def test_the_tour_has_the_games_own_numbers_and_says_what_its_bars_are(game):
    assert game.open("tour=4").numbers == game.open("v=2_moves=a1b2c1b1").numbers
    assert "Each bar is what seeing a1 adds" in game.open("tour=3").press("7").said


def test_only_a_press_answers_the_question_of_the_mirror(game):
    asked = game.open("tour=4").words
    assert game.press("tab " * 9).state.selected == 8 and game.words == asked
    assert "called symmetry" in game.press("return tab tab").words


def test_reset_in_a_walk_that_began_in_the_tour_gives_the_step_back_whole(game):
    step = game.open("tour=1").state
    assert game.press("w").board != step.history.board
    assert game.press("r").state.match == step.match and game.report["link"].endswith("tour=1")
