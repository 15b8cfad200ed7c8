"""Why, Every move, the blindfold, pairs, overall, guessing and the tour."""

import re
from statistics import mean

import pytest
from player import SIZES

from explain import Explainer
from explain.report.figures import signed
from game.picture import theme
from game.picture.shapes import Box, Sprite
from game.tour import STEPS

BOARD = "....O.X.X"
SHAPLEY = Explainer().explain(BOARD, "shapley").values


@pytest.fixture
def paper(game):
    return game.open("moves=a1b2c1")


def test_the_waterfall_runs_from_nothing_to_all_nine_largest_first(paper):
    assert re.search(r"Sees nothing −0\.83 X on a1 \+0\.28 .* Sees all nine 0\.00", paper.words)
    assert "seeing the X on a1 and the X on c1" in paper.said


def test_a_bar_lights_its_cell_and_a_cell_its_bar(paper):
    def is_lit(name, colour):
        boxes = [shape for shape in paper.canvas.shapes if isinstance(shape, Box)]
        return any(b.colour == colour and paper.targets[name].contains(b.area) for b in boxes)

    assert not is_lit("cell 1", theme.MUTED) and not is_lit("bar 4", theme.HOVER)
    assert paper.hover("bar 1") and is_lit("cell 1", theme.MUTED)
    assert paper.hover("cell 4") and is_lit("bar 4", theme.HOVER)


def test_a_blank_board_says_why_and_offers_a_method_with_something_to_show(game):
    assert game.open("moves=").numbers == ["0.00"] * 9
    assert "Every move here scores 0.00" in game.said
    assert max(game.click("offer").report["values"]) > 0.01


def test_small_values_get_more_digits(game):
    assert game.open("v=2_moves=c1_mode=analyse_policy=random").numbers[4] == "+0.035"


@pytest.mark.parametrize("moves", ["", "a1", "a1b2", "a1b2c1", "b2a3c1", "a3b3c3b2"])
def test_figures_add_up_or_are_said_to_be_rounded(game, moves):
    game.open(f"v=2_mode=analyse_moves={moves}")
    ends = re.search(r"Sees nothing (\S+) .* Sees all nine (\S+)", game.words).groups()
    first, last, *parts = (float(text.replace("−", "-")) for text in (*ends, *game.numbers))
    assert (abs(first + sum(parts) - last) > 1e-9) == ("Figures are rounded" in game.said)


def test_shapley_explains_the_move_pointed_at_and_the_link_holds_it(paper):
    assert paper.press("m m").numbers == list(map(signed, SHAPLEY[:, 7]))
    seen = paper.hover("cell 0").numbers
    assert seen == list(map(signed, SHAPLEY[:, 0]))
    link = paper.press("c").wait().app.notice.partition("--link ")[2]
    assert paper.hover("cell 4").numbers != seen and paper.open(link).numbers == seen
    assert "plays a3" in paper.press("b 7").words


def test_every_move_selects_on_a_tap_and_gives_my_method_back(paper):
    effects = [
        [signed(v) if m == "." else "" for v, m in zip(row, BOARD, strict=True)] for row in SHAPLEY
    ]
    assert paper.press("d").numbers == effects[6]
    assert paper.tap("cell 7").numbers == effects[7] and paper.board == BOARD
    assert paper.tap("done with moves").state.method.name == "sverl-local"


def test_the_blindfold_shows_the_coalition_game(paper):
    paper.press("b 7").click("cell 8")
    assert paper.board == BOARD and paper.numbers[6] == paper.numbers[8] == "hidden"
    assert "Without a1 and c1, it blocks 50% of the time" in paper.said
    assert "scores −0.50" in paper.said and "it adds +0.14" in paper.said
    bars = re.findall(r"(\+0\.\d\d) \d", paper.words)
    assert len(bars) == 9 and mean(map(float, bars)) == pytest.approx(0.28, abs=0.005)
    assert "Seeing nothing" in paper.press("x").words
    assert "Seeing everything" in paper.press("x").words
    assert paper.press("x escape space").board == "....O.XOX"


def test_it_shows_the_boards_that_the_agent_imagines(game):
    game.open("v=2_moves=a1b2c1_mode=analyse").press("b 7")
    assert "it blocks 70%" in game.words and "60% 40%" in game.words
    marks = [s for s in game.canvas.shapes if isinstance(s, Sprite) and s.area[0] > 850]
    assert [mark.arguments[1] for mark in marks] == list("OXXOX")


@pytest.mark.parametrize("size", [(667, 375), (640, 360), (568, 320), (375, 553), (320, 568)])
def test_the_nine_bars_are_in_sight_while_cells_are_tapped(paper, size):
    paper.resize(size).tap("blindfold")
    for cell in 6, 8, 4:
        paper.tap(f"cell {cell}")
        gains = Explainer().explain(BOARD).gains_by_size(cell)
        shown = " ".join(text.text for text in paper.texts)
        assert " ".join(f"{signed(gain)} {size}" for size, gain in enumerate(gains)) in shown


def test_pairs_lead_with_one_that_works_together(game):
    game.open("moves=a1b2c1b1").press("i")
    assert "b3 with b1 +0.15" in game.words and "b3 and b1 work together" in game.said


def test_pairs_start_unselected_and_a_tap_selects_and_clears(paper):
    assert "a1 with c1 +0.28" in paper.press("b 5 i").words
    assert "a1 with c1" not in paper.tap("cell 1").words and paper.board == BOARD
    assert "a1 with c1" in paper.tap("cell 1", hold=0.6).words


def test_overall(paper):
    assert paper.press("v").numbers == list(map(signed, Explainer().overall().values))
    assert paper.press("8").board == BOARD
    assert paper.press("v").numbers[6] == "+0.28"


def test_guessing_hides_every_number_until_the_student_has_guessed(game):
    link = game.click("settings", "guess true").report["link"]
    game.open(link)
    for tab in "blindfold", "pairs", "why":
        game.click(tab).wait()
        assert game.report["values"] is None and not re.search(r"\d\.\d\d", game.words + game.said)
        assert len({game.colour(cell) for cell in range(9)}) == 1
    assert "Right" in game.tap("cell 4").said and game.board == "........."
    assert game.tap("cell 6").wait().numbers == [""] * 9 and game.board == "....O.X.."
    assert "Not quite" in game.press("2").said and game.numbers[6] == "+0.31"


def test_a_guess_is_for_one_question_and_a_double_tap_plays_nothing(game):
    spot = game.open("v=2_guess=on").targets["cell 4"].center
    assert "Right" in game.click_at(spot, True).wait(0.1).click_at(spot, True).said
    assert game.board == "........." and "Your guess" in game.press("m").words
    assert "Nobody can beat it" in game.click("agent").said and game.numbers == [""] * 9


ACTIONS = ["7", "x", "7", "9", "m", "g", "u", "i"]
TAPS = ["cell 6", "step", "cell 6", "cell 8", "step", "step", "step", "step"]
FINDINGS = ["64%", "17%", "+0.28", "+0.83", "adds 0.00", "−0.78", "+0.16", "+0.28 more"]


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
    assert game.open("tour=3").click("previous").state.tour.step == 1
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
