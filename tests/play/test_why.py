"""What a newcomer reads: what the colours are, and what the agent would do without some cells."""

import re
from collections import Counter
from dataclasses import replace

import monkey
import pygame
import pytest
from player import SIZES

from explain import Explainer
from game.lenses import content, hiding
from game.opening import OPENING
from game.picture import sprites, theme
from game.picture.shapes import Box
from game.solver import Solver, run_to_end
from game.state import playing


def icons(game, make, name):
    shapes = [shape for shape in game.canvas.shapes if getattr(shape, "make", None) is make]
    return [shape for shape in shapes if game.targets[name].contains(shape.area)]


def test_the_panel_leads_with_a_sentence_and_a_picture_and_one_press_opens_that_blindfold(game):
    game.press("7 9").wait()
    assert re.search(
        r"Without seeing the X on a1, it blocks only 70% of the time\. It sees \? "
        r".* 60% likely 40% likely.* Sees nothing",
        game.words,
    )
    game.click("try blindfold")
    assert game.report["link"] == "v=2_moves=a1b2c1b1_view=blindfold_hide=a1"
    assert "it blocks 70% of the time" in game.said


def test_how_many_cells_it_takes_is_as_in_the_definitions():
    solver, shares = Solver(), Counter()
    for board, share in Explainer("minimax", "casual").visits().items():
        decision = run_to_end(content.decide(playing.set_up(board, OPENING), solver))
        hidden = hiding.fewest_that_matter(decision, run_to_end(hiding.habit_by_sight(decision)))
        count = len(hidden) * (hidden == sorted(hiding.strongest(decision)[: len(hidden)]))
        shares[count if len(decision.usual_moves) < board.count(".") else "none"] += share
    with_preference = 1 - shares["none"]
    assert shares["none"] == pytest.approx(0.29, abs=0.005)
    found = [shares[count] / with_preference for count in (1, 2, 3, 0)]
    assert found == pytest.approx([0.40, 0.39, 0.13, 0.07], abs=0.01)


@pytest.mark.parametrize("method", ["sverl-global", "value", "shapley"])
def test_it_says_that_no_few_cells_decide_only_if_none_do(method):
    solver, state = Solver(), replace(OPENING, chosen_method=method)
    few = [511 - cells for cells in range(512) if cells.bit_count() <= 3]
    for board in list(Explainer("minimax", "casual").visits())[:300]:
        decision = run_to_end(content.decide(playing.set_up(board, state), solver))
        kept = run_to_end(hiding.habit_by_sight(decision))
        assert bool(hiding.fewest_that_matter(decision, kept)) == (kept[few].min() < 0.8 + 1e-9)


def test_a_blindfold_on_an_agent_with_no_favourite_move_claims_no_habit(game):
    assert "it must guess. But it has no favourite move" in game.open("v=2_hide=a1").said


@pytest.mark.parametrize(
    ("link", "sentence"),
    [
        ("moves=b2_side=o", "Any move was as good."),
        ("moves=a1b2c1b1_policy=random", "Any move was as likely."),
        ("moves=a1b2c1b1_policy=casual", "against 58% with all in sight"),
        ("moves=a1b2c1b1_hide=b3", "Without seeing the empty b3, it still blocks"),
    ],
)
def test_the_sentence_is_true_of_the_agent(game, link, sentence):
    assert sentence in game.open(f"v=2_{link}").said


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    ("more", "meaning"),
    [
        ("method=sverl-global", "helps Q-learner to see each cell"),
        ("method=sverl-local", "helps Q-learner to see each cell"),
        ("method=shapley", "chance of playing b1"),
        ("method=value", "adds to Q-learner's outlook"),
        ("method=belief", "adds to Q-learner's own estimate"),
        ("view=moves", "the chance of each move"),
        ("view=pairs", "two cells together"),
        ("view=difference", "minus Q-learner, 1k"),
    ],
)
def test_what_the_colours_are_stands_between_the_headline_and_the_board(game, size, more, meaning):
    game.resize(size).open(f"v=2_moves=a1b2c1b1_policy=q-learner_{more}")
    headline = next(pygame.Rect(t.area) for t in game.texts if re.match("Your move|Before", t.text))
    board = game.targets["cell 0"].union(game.targets["cell 2"]).inflate(90, 0)
    between = pygame.Rect(board.x, headline.bottom, board.w, board.y - headline.bottom)
    texts = [t.text for t in game.texts if between.collidepoint(pygame.Rect(t.area).center)]
    assert meaning in " ".join(texts)


@pytest.mark.parametrize("size", SIZES)
def test_each_figure_has_an_eye(game, size):
    game.resize(size)
    assert all(len(icons(game, sprites.eye, f"cell {cell}")) == 1 for cell in range(9))


def test_the_opening_is_one_example_and_the_way_to_the_puzzles(game):
    assert "it blocks only 70%" in game.said and "Sees nothing" not in game.words
    assert game.written_on("try puzzle") and "take tour" not in game.targets
    game.resize((320, 568))
    assert "Tic-Tac-Toe" in game.words and game.written_on("take tour")


def test_the_explained_move_is_a_ghost_of_its_mark(game):
    game.open("v=2_moves=a1b2c1b1a2b3")
    opacity = [icons(game, sprites.mark, f"cell {cell}")[0].arguments[2] for cell in (1, 7)]
    assert "the empty b3" in game.said and opacity[0] < 0.5 < opacity[1]


def test_the_imagined_boards_use_a_projectors_room(game):
    game.resize((1920, 1080)).open("v=2_moves=a1b2c1b1_view=blindfold_hide=a1")
    images = [s.area for s in game.canvas.shapes if hasattr(s, "make") and s.area[0] > 1250]
    assert sum(width > 200 for _, _, width, _ in images) == 2


def test_an_error_and_a_success_look_different(game, tmp_path):
    def fill(text):
        (tmp_path / "agent.json").write_text(text)
        game.app.change(replace(OPENING))
        game.drop(tmp_path / "agent.json")
        notice = next(t for t in game.texts if game.app.notice.startswith(t.text) and t.text[9:])
        boxes = [s for s in game.canvas.shapes if isinstance(s, Box)]
        return [box.colour for box in boxes if pygame.Rect(box.area).contains(notice.area)][-1]

    good = Explainer().policy.to_json()
    assert (fill(monkey.BAD_FILES[1]), fill(good)) == (theme.PROBLEM, theme.LIT)


def test_share_says_which_position_a_picture_shows(game):
    said = game.open("v=2_moves=a3b2b3c3a2a1").click("share").said
    assert "It shows the explained position, before a1 was played" in said
