"""Why, Every move, the blindfold, pairs and overall."""

import re
from itertools import combinations
from statistics import mean

import pytest

from explain import Explainer
from explain.report.figures import percent, signed
from game.picture import theme
from game.picture.shapes import Box, Sprite
from game.picture.sprites import mark

BOARD = "....O.X.X"
SHAPLEY = Explainer().explain(BOARD, "shapley").values


@pytest.fixture
def paper(game):
    return game.open("moves=a1b2c1")


def test_the_waterfall_runs_from_nothing_to_all_nine_largest_first(paper):
    paper.wheel(9)
    assert re.search(r"Sees nothing −0\.83 X on a1 \+0\.28 .* Sees all nine 0\.00", paper.words)
    assert "seeing the X on a1 and the X on c1" in paper.said


def test_a_bar_lights_its_cell_and_a_cell_its_bar(paper):
    def is_lit(name, colour):
        boxes = [shape for shape in paper.canvas.shapes if isinstance(shape, Box)]
        return any(b.colour == colour and paper.targets[name].contains(b.area) for b in boxes)

    paper.wheel(9)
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
    game.open(f"v=2_mode=analyse_moves={moves}").wheel(9)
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
    assert "it blocks 70%" in game.words and "60% likely b1: 100% 40% likely b1: 14%" in game.words
    marks = [s for s in game.canvas.shapes if getattr(s, "make", 0) is mark and s.area[0] > 850]
    assert [each.arguments[1] for each in marks] == list("OXXOX")
    assert "60% × 100% + 40% × 14% = 66%" in game.said and "66% / 94% = 70%" in game.said


def test_the_blindfolds_headline_is_about_the_move_that_was_played(game):
    assert "it plays a1 50% of the time" in game.open("v=2_moves=b2a3c1a1_view=blindfold").said


@pytest.mark.parametrize("size", [(667, 375), (568, 320), (375, 553), (320, 568), (390, 664)])
def test_a_phone_shows_what_it_imagines_on_hiding_and_the_nine_bars_on_showing(paper, size):
    def in_sight():
        return " ".join(text.text for text in paper.texts)

    paper.resize(size).tap("blindfold")
    for cell in 6, 8, 4:
        share = Explainer().imagined(BOARD, 511 - 2**cell)[0][1]
        paper.tap(f"cell {cell}")
        assert f"{percent(share)} likely" in in_sight().split("imagines")[1]
        gains = Explainer().explain(BOARD).gains_by_size(cell)
        bars = " ".join(f"{signed(gain)} {size}" for size, gain in enumerate(gains))
        assert paper.tap(f"cell {cell}") and f"other cells in sight: {bars}" in in_sight()


def test_the_blindfold_offers_to_show_all_and_to_play_against_it(paper):
    assert "Seeing everything" in paper.resize((320, 568)).press("b 7").tap("show").words
    assert "is blindfolded" in paper.tap("cell 6", "play blind").words
    assert paper.tap("cell 0").wait().board.count(".") == 7


def test_a_win_in_one_is_not_called_winning_the_game(game):
    game.open("v=2_board=XOO-X-OX-_mode=analyse_method=shapley").press("b 9")
    assert "it takes the win at once 7% of the time" in game.said


def test_the_caption_is_about_the_move_that_shapley_explains(game):
    game.press("7 9").wait().press("m m").click("cell 2", button=3)
    assert "chance of playing c3" in game.words and "play c3, and not b1" in game.said
    assert "plays c3 with probability" in game.said


@pytest.mark.parametrize("size", [(1280, 720), (390, 664)])
@pytest.mark.parametrize(
    ("choice", "label"),
    [
        ("hidden uniform", "Hidden cells: Uniform"),
        ("gamma 0.9", "Discount: 0.9"),
        ("loss 0.0", "a loss: 0"),
        ("seat x", "seat: X"),
    ],
)
def test_the_screen_names_a_setting_that_is_not_the_default(game, size, choice, label):
    for lens in "", "i", "v":
        assert label not in game.resize(size).open("v=2_moves=a1b2").press(lens).words
        if game.press("e").click(choice).state.dialog:
            game.click("close")
        assert label in " ".join(
            text.text for text in game.press(lens * (not game.state.history.at)).texts
        )


@pytest.mark.parametrize("key", ["i", "d", "b"])
def test_a_lens_that_speaks_of_an_empty_cell_shows_it_empty(game, key):
    game.open("v=2_moves=a1b2c1b1").press(key)
    marks = [
        s for s in game.canvas.shapes if isinstance(s, Sprite) and s.arguments[1] in ("X", "O")
    ]
    assert "Before O played b1" in game.words and len(marks) == 3


def test_pairs_that_mirror_each_other_are_shown_together(game):
    for moves in "", "a1b2c1", "a1b2c1b1", "b2", "a1", "b1":
        game.open(f"v=2_mode=analyse_view=pairs_moves={moves}")
        table = Explainer(opponent="casual").explain(game.board, "sverl-global").interactions()
        shown = [(a, b) for a, b, *_ in game.app.display.scene.content.boards[0].pairs]
        for pair in combinations(range(9), 2):
            assert (pair in shown) == any(abs(table[pair] - table[p]) < 1e-10 for p in shown)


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
