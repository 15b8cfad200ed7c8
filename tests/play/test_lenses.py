"""The waterfall, the blindfold, pairs, Shapley both ways, overall and the tour."""

import re
from statistics import mean

import pytest
from player import SIZES

from explain import Explainer
from explain.report.figures import signed
from game.picture import theme
from game.picture.shapes import Box
from game.state.tour import STEPS

BOARD = "....O.X.X"


@pytest.fixture
def paper(game):
    return game.press("7 5 9")


def test_the_waterfall_runs_from_nothing_to_all_nine_largest_first(paper):
    bars = [name for name in paper.targets if name.startswith("bar")]
    assert bars[:4] == ["bar 6", "bar 8", "bar 7", "bar 1"] and len(bars) == 9
    assert re.search(r"Sees nothing −0\.83 a1  X \+0\.28 .* Sees all nine 0\.00", paper.words)


def test_a_bar_lights_its_cell_and_a_cell_its_bar(paper):
    def is_lit(name, colour):
        boxes = [shape for shape in paper.app.canvas.shapes if isinstance(shape, Box)]
        return any(b.colour == colour and paper.targets[name].contains(b.area) for b in boxes)

    assert not is_lit("cell 1", theme.TEXT) and not is_lit("bar 4", theme.HOVER)
    paper.hover("bar 1")
    assert is_lit("cell 1", theme.TEXT)
    paper.hover("cell 4")
    assert is_lit("bar 4", theme.HOVER) and not is_lit("cell 1", theme.TEXT)
    paper.click("bar 1", touch=True)
    assert is_lit("cell 1", theme.TEXT)


def test_shapley_explains_the_likeliest_move_or_the_one_in_focus(game):
    assert "move" in game.press("m m").written_on("cell 0")  # The first of nine equals.
    values = Explainer().explain(BOARD, "shapley").values
    assert game.press("7 5 9").numbers == list(map(signed, values[:, 7]))
    assert game.hover("cell 2").numbers == list(map(signed, values[:, 2]))
    assert game.hover("cell 4").numbers == list(map(signed, values[:, 7]))
    assert game.press("tab").numbers == list(map(signed, values[:, 0]))
    assert "plays a3 with probability" in game.press("b 7").words


def test_shapley_the_other_way(paper):
    values = Explainer().explain(BOARD, "shapley").values
    effects = [
        [signed(v) if m == "." else "taken" for v, m in zip(row, BOARD, strict=True)]
        for row in values
    ]
    assert paper.press("d").numbers == effects[6]
    assert "How does a1 sway every move?" in paper.words
    assert paper.hover("cell 4").numbers == effects[4]
    assert "choose b1" in paper.press("d").words


def test_the_blindfold_shows_the_coalition_game(paper):
    paper.press("b 7").click("cell 8")
    assert paper.board == BOARD and paper.numbers[6] == paper.numbers[8] == "hidden"
    assert "Blind to a1 and c1 for this one move, Minimax as O scores −0.50" in paper.words
    assert "50%" in paper.written_on("cell 7") and "10%" in paper.written_on("cell 0")
    assert "Without c1 −0.50, with it −0.36: it adds +0.14" in paper.words
    bars = re.search(r"((?:\+0\.\d\d ){9})(?:\d ){9}", paper.words)[1].split()
    assert mean(map(float, bars)) == pytest.approx(0.28, abs=0.005)
    assert "sees 0 of 9" in paper.press("x").words and "17%" in paper.written_on("cell 7")
    assert "sees 9 of 9" in paper.press("x").words
    assert paper.press("escape 8").board == "....O.XOX"


def test_pairs(paper):
    paper.press("i")
    assert "the X on a1 and the X on c1. Seen together they add 0.28 more" in paper.words
    board = paper.targets["cell 0"].union(paper.targets["cell 8"])
    labels = [text.text for text in paper.texts if board.contains(text.area)]
    assert labels[9:] == ["+0.28", "−0.22", "+0.10", "+0.10"]
    assert "0.22 less" in paper.press("tab tab").words


def test_overall(paper):
    assert paper.press("v").numbers == list(map(signed, Explainer().overall().values))
    assert paper.press("8").board == BOARD
    assert paper.press("v").numbers[6] == "+0.28"


ACTIONS = ["7", "x", "7", "9", "m", "g", "u", "i"]
TAPS = ["cell 6", "step", "cell 6", "cell 8", "step", "step", "step", "step"]
FINDINGS = ["64%", "17%", "+0.28", "+0.83", "adds 0.00", "−0.78", "+0.16", "+0.28 more"]


@pytest.mark.parametrize("size", SIZES[:3])
@pytest.mark.parametrize("touch", [False, True])
def test_the_tour(game, touch, size):
    before = game.resize(size).press("1 2 p p a").state
    game.press("t")
    for _, key, tap, finding in zip(STEPS, ACTIONS, TAPS, FINDINGS, strict=True):
        assert game.written_on("next")[0] in ("Skip", "Finish") and "page" not in game.targets
        asked = game.app.scene.story.text()
        game.click(tap, touch=True) if touch else game.press(key)
        assert asked != game.app.scene.story.text()
        assert finding in game.app.scene.story.text() and "page" not in game.targets
        game.click("next", touch=True) if touch else game.press("return")
    assert game.state == before


@pytest.mark.parametrize("step", range(len(STEPS)))
def test_the_tour_stays_on_track_and_can_be_left(game, step):
    before = game.press("1 2").state
    start = game.press("t" + " return" * step).numbers
    assert game.press("p r space o v").numbers == start
    assert "not part of this step" in game.words
    assert game.press("escape").state == before


def test_the_tour_keeps_its_bars_on_the_cell_that_it_speaks_of(game):
    assert "a1's gain" in game.open("tour=3").press("7 tab").hover("cell 4").words
