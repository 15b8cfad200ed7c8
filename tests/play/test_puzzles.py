"""The puzzles: their rules, their stars, and that nothing tells the result before the commit."""

import re
from itertools import combinations

import numpy as np
import pytest
from player import Player

from explain import CELL_NAMES, Explainer
from explain.report.figures import signed
from explain.tictactoe.rules import is_finished
from game.activities.puzzles import BOARDS
from game.hosts.host import Focused
from game.picture import sprites, theme

MINIMAX = Explainer("minimax", "casual")


def score(board, hidden, explainer=MINIMAX):
    return explainer.explain(board, "sverl-global").game[511 - sum(2**cell for cell in hidden)]


def damages(board, budget):
    sets = combinations(range(9), budget)
    return {cells: score(board, ()) - score(board, cells) for cells in sets}


def strongest(board, count):
    values = MINIMAX.explain(board, "sverl-global").values.round(9)
    return tuple(sorted(np.argsort(-values, kind="stable")[:count].tolist()))


def commit(game, cells):
    return game.tap(*(f"cell {cell}" for cell in cells), "commit")


def lit_stars(game):
    stars = [s for s in game.canvas.shapes if getattr(s, "make", None) is sprites.star]
    return sum(star.arguments[1] == theme.STAR for star in stars)


def test_the_list_is_fixed_since_links_hold_its_numbers():
    assert " ".join(BOARDS.values()) == (
        "....O.X.X ....O..XX ....X..XO ..XXO.O.X ....OXX.. ....OX.X. "
        "..XOOXX.. ..X.O.XOX ..O.OXXOX ..X.O.X.O ....OXXXO .....OOXX"
    )
    grids = [np.array(list(board)).reshape(3, 3) for board in BOARDS.values()]
    turns = [{str(np.rot90(g, k)) for g in (grid, grid.T) for k in range(4)} for grid in grids]
    assert not any(first & second for first, second in combinations(turns, 2))
    assert all(board.count(".") <= 6 and board in MINIMAX.visits() for board in BOARDS.values())


@pytest.mark.parametrize("number", BOARDS)
def test_each_keeps_its_rule_and_the_best_picks_get_three_stars(game, number):
    board, budget = BOARDS[number], 1 if number <= 4 else 2
    damage = damages(board, budget)
    best, by_colour = max(damage, key=damage.get), damage[strongest(board, budget)]
    if number <= 4:
        assert by_colour == pytest.approx(damage[best]) and by_colour >= 0.2
    elif number <= 8:
        assert by_colour >= 0.8 * damage[best] and damage[best] >= 0.4
    else:
        (top,) = strongest(board, 1)
        assert abs(damages(board, 1)[top,]) < 1e-9 and top in best
        assert by_colour < 0.8 * damage[best]
    assert lit_stars(commit(game.open(f"v=2_puzzle={number}"), best)) == 3
    if number > 8:
        (other,) = set(best) - {top}
        assert re.search(
            f"{CELL_NAMES[top]} alone does nothing, because the [^.]* {CELL_NAMES[other]} gives",
            game.said,
        )
        assert MINIMAX.imagined(board, 511 - 2**top) == [(board, 1)]
        assert len(MINIMAX.imagined(board, 511 - 2**top - 2**other)) > 1
        assert "together" in game.click("pairs").said and game.board == board


@pytest.mark.parametrize(
    ("board", "hidden", "full", "blind", "best"),
    [
        ("....O.X.X", "a1", "+0.50", "+0.20", "+0.20"),
        ("....O.X.X", "a1c1", "+0.50", "+0.06", "−0.13"),
        ("XO..X....", "b2c1", "−0.40", "−0.85", "−0.87"),
        ("XX.OO.X..", "b3c2", "+1.00", "−0.02", "−0.23"),
    ],
)
def test_the_reference_scores(game, board, hidden, full, blind, best):
    game.open(f"v=2_board={board}_budget={len(hidden) // 2}_hide={hidden}_verdict=on")
    bars = re.search(r"all nine (\S+) Without [\w ]+ (\S+) Best: [\w ]+ (\S+)", game.words)
    assert bars.groups() == (full, blind, best)


@pytest.mark.parametrize(
    ("budget", "count", "by_colour", "at_random"), [(1, 993, 0.82, 0.30), (2, 2560, 0.79, 0.43)]
)
def test_reading_the_colours_is_what_wins(budget, count, by_colour, at_random):
    shares, weights = [], []
    for board, weight in MINIMAX.visits().items():
        game = MINIMAX.explain(board, "sverl-global").game
        damage = {
            s: game[511] - game[511 - sum(2**c for c in s)] for s in combinations(range(9), budget)
        }
        if (best := max(damage.values())) >= 0.2:
            shares.append(
                [damage[strongest(board, budget)] / best, np.mean([*damage.values()]) / best]
            )
            weights.append(weight)
    assert len(weights) == count
    assert np.average(shares, 0, weights) == pytest.approx([by_colour, at_random], abs=0.006)


def test_stars_are_thirds_of_the_best_damage(game):
    damage, seen = damages(BOARDS[5], 2), set()
    for cells, done in damage.items():
        share = done / max(damage.values())
        expected = 3 if share > 1 - 1e-9 else 2 if share >= 2 / 3 else 1 if share >= 1 / 3 else 0
        game.open(f"v=2_puzzle=5_hide={''.join(CELL_NAMES[c] for c in cells)}_verdict=on")
        assert lit_stars(game) == expected and signed(score(BOARDS[5], cells)) in game.words
        seen.add(expected)
    assert seen == {0, 1, 2, 3}


def test_nothing_gives_the_result_before_the_commit(game):
    said = game.open("v=2_puzzle=1").said
    assert "Minimax will block this threat. Hide one cell from it, and make it fail." in said
    numbers = game.numbers
    assert numbers[6] == "+0.26" and "commit" not in game.targets
    game.press("7 b i x space a p m g o u v w d right e").click("guess true", "close")
    assert game.numbers == numbers and game.report["link"] == "v=2_puzzle=1_hide=a1"
    assert "%" not in game.words + game.said and not lit_stars(game)


def test_one_pick_too_many_starts_anew_and_a_second_tap_drops_one(game):
    assert game.open("v=2_puzzle=5").press("1 2 3").report["link"].endswith("hide=c3")
    assert game.press("3").report["link"] == "v=2_puzzle=5"


@pytest.mark.parametrize("size", [(320, 568), (667, 375), (1280, 720)])
def test_from_the_first_screen_to_a_game_against_the_blindfolded_agent(size):
    game = commit(Player(page="").resize(size).tap("try puzzle"), [6])
    assert "Without seeing the X on a1, it blocks only 70% of the time" in game.said
    assert game.tap("play on").wait().board.count(".") == 5 and game.state.hidden_cells == [6]
    while not is_finished(game.board):
        game.tap(f"cell {game.board.index('.')}").wait()
    assert "Puzzle 2 of 12" in game.tap("next puzzle").words
    assert game.tap("leave").report["link"] == ""


def test_the_list_has_the_best_stars_of_every_visit_but_none_from_a_link():
    game = commit(Player(page="v=2_puzzle=1"), [6])
    commit(game.tap("puzzle again"), [0]).open("v=2_puzzle=2_hide=b1_verdict=on")
    assert lit_stars(game) == 3 and lit_stars(game.open("").reload().click("challenge")) == 3
    assert game.targets["puzzle 1"].y < game.targets["mystery first"].y
    assert "Puzzle 2 of" in game.press("escape").click("try puzzle").words


def test_any_position_of_my_own_agent_is_a_puzzle_that_a_student_can_hand_in(flawed_file):
    teacher = Player(page="").drop(flawed_file).press("7").wait().press("m b")
    board = teacher.state.explained
    student = Player(page=teacher.click("make puzzle").report["link"])
    assert "Hide one cell" in student.said and "flawed.json will" in student.said
    marker = Player(page=commit(student, [6]).report["link"])
    own = Explainer(flawed_file, "casual")
    assert f"Without a1 {signed(score(board, [6], own))}" in marker.words


def test_a_link_makes_its_position_a_puzzle(game):
    link = "v=2_moves=a1b2c1_budget=1"
    assert game.open(link).wait().wait().board == "....O.X.X" and game.report["link"] == link
    assert commit(game, [6]).report["link"] == f"{link}_hide=a1_verdict=on"


def test_the_budget_is_two_where_no_one_cell_does_damage(game):
    assert (
        "Hide two cells"
        in game.open("board=XX-OO-X--_opponent=casual").press("b").click("make puzzle").said
    )


@pytest.mark.parametrize(
    ("number", "pair"), [(9, "a3b3"), (10, "c3c1"), (11, "a3a2"), (12, "b2c2")]
)
def test_the_pairs_include_the_one_that_the_verdict_names(game, number, pair):
    game.open(f"v=2_puzzle={number}_hide={pair}_verdict=on").click("pairs")
    assert f"{pair[:2]} with {pair[2:]}" in game.words


def test_the_puzzle_can_be_tried_again_after_playing_on(game):
    for way_back in lambda: game.click("puzzle again"), lambda: game.press("r"):
        game.open("v=2_puzzle=1_hide=a1_verdict=on").click("play on").wait()
        assert way_back().report["link"] == "v=2_puzzle=1"


def test_a_second_enter_on_hide_does_not_skip_the_verdict(game):
    game.open("v=2_puzzle=1").press("7").hear(Focused("commit")).press("return return")
    assert "3 of 3 stars" in game.said
