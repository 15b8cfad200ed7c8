"""Find the blind spot: the mystery agents, the hint, and that nothing tells the answer early."""

import re

import numpy as np
import pygame
import pytest
from player import Player

from explain import CELL_NAMES, Explainer, as_policy, compare, positions
from explain.report.figures import percent
from explain.tictactoe.minimax import FLAWS
from explain.tictactoe.rules import LINES, is_finished, legal_moves, play
from game.launch import picture

LEFT_COLUMN, C1 = (0, 3, 6), (8,)


@pytest.mark.parametrize(
    ("flaw", "worst", "difference"),
    [
        (LEFT_COLUMN, 0.73, [-23, -6, -6, -16, -13, -7, -23, -6, -6]),
        (C1, 0.84, [-9, -4, -14, -4, -13, -11, -14, -11, -27]),
    ],
)
def test_the_reference_figures(game, flaw, worst, difference):
    number = next(number for number, cells in FLAWS.items() if cells == flaw)
    game.open(f"v=2_challenge={number}_hint=on")
    assert game.report["values"] == pytest.approx(np.array(difference) / 1000, abs=5e-4)
    assert Explainer(game.state.player("policy")).worst_case().loss == pytest.approx(
        worst, abs=5e-3
    )


def test_the_agent_that_misses_c1_hardly_uses_the_threat():
    values = Explainer("mystery1", "casual").explain("....O.X.X", "sverl-global").values
    assert sorted(values[[6, 8]].round(2)) == [0.04, 0.05]


def test_an_agent_that_misses_a_line_plays_the_game_without_it():
    lines, scores = [line for line in LINES if line != LEFT_COLUMN], {}

    def score(board, cell):
        after = play(board, cell)
        if any(after[a] == after[b] == after[c] != "." for a, b, c in lines):
            return board.count(".")
        if after not in scores:
            scores[after] = max((score(after, reply) for reply in legal_moves(after)), default=0)
        return -scores[after]

    policy = as_policy("mystery7")
    for board in positions():
        each = {cell: score(board, cell) for cell in legal_moves(board)}
        best = [cell for cell in each if each[cell] == max(each.values())]
        assert np.flatnonzero(policy.probabilities(board)).tolist() == best


def test_there_is_one_for_each_cell_and_line_with_the_diagonals_last():
    assert sorted(FLAWS.values()) == sorted([*LINES, *((cell,) for cell in range(9))])
    assert [FLAWS[16], FLAWS[17]] == [(0, 4, 8), (2, 4, 6)]


def strongest_pink(game):
    """The cell, or for a line the three cells, with the strongest colour on screen."""
    surface, targets = game.wait().app.host.surface(), game.targets
    patches = [
        pygame.Rect(0, 0, 18, 18).move_to(center=targets[f"cell {c}"].center) for c in range(9)
    ]
    redness = [pygame.transform.average_color(surface, patch)[0] for patch in patches]
    ranked = sorted(range(9), key=lambda cell: -redness[cell])
    return ranked[:3] if len(FLAWS[game.state.challenge.number]) == 3 else ranked[:1]


def beat(game):
    """Plays the moves that win most often against the agent on screen, until it is beaten."""
    policy, chances = game.state.player("policy"), {}

    def chance(board, cell):
        after = play(board, cell)
        if is_finished(after):
            return float(any(after[a] == after[b] == after[c] != "." for a, b, c in LINES))
        if after not in chances:
            replies = [(play(after, r), p) for r, p in enumerate(policy.probabilities(after)) if p]
            chances[after] = sum(
                p * max(chance(then, c) for c in legal_moves(then))
                for then, p in replies
                if not is_finished(then)
            )
        return chances[after]

    for _ in range(10):
        while not is_finished(board := game.board):
            game.tap(f"cell {max(legal_moves(board), key=lambda c: chance(board, c))}").wait()
        if "You win" in game.words:
            return game
        game.tap("again")
    pytest.fail("It was never beaten.")


@pytest.mark.parametrize("number", FLAWS)
def test_the_colours_lead_to_the_flaw(game, number):
    cells = strongest_pink(game.open(f"v=2_challenge={number}_hint=on"))
    assert sorted(cells) == list(FLAWS[number])
    assert "Right" in game.tap(*(f"cell {cell}" for cell in cells[:2]), "check").said
    own, best = game.app.display.scene.content.boards
    board = own.marks
    both = compare(game.state.player("policy"), "minimax", opponent="casual")
    assert board in both.first.blunders() and (own.caption, best.caption)[1] == "Minimax"
    assert "must block" in game.said
    assert both.difference(board, "sverl-global").values[cells].sum() < -0.05


@pytest.mark.parametrize("size", [(320, 568), (390, 664), (1280, 720)])
def test_three_challenges_from_the_first_screen_and_the_browser_remembers(size):
    game = Player(page="").resize(size)
    assert game.written_on("challenge")[0] in ("Challenge", "find a blind spot")
    game.tap("challenge")
    for number in 1, 2, 3:
        wins = Explainer(game.state.player("policy")).outcomes("random").win
        assert f"wins {percent(wins)} of its games against Random, and Minimax 87%" in game.said
        cells = strongest_pink(game.tap("hint"))
        game.tap(*(f"cell {cell}" for cell in cells[:2]))
        assert game.written_on("check"), "The button must be in sight."
        assert f"Challenge {number} is done" in beat(game.tap("check", "beat")).said
        game.tap("next challenge")
    assert "Challenge 4 of 17" in game.open("").reload().tap("challenge").said


def test_a_wrong_answer_says_so_and_the_next_tap_starts_afresh(game):
    game.open("v=2_challenge=7").click("naming", "cell 0", "check")
    assert "a3 is only a part" in game.said and game.report["values"] is None
    assert "No, its blind spot is not the top row" in game.click("cell 1", "cell 2", "check").said
    assert "Right: it is blind to the left column" in game.press("7 4 1").click("check").said


def test_it_can_be_beaten_first_and_named_after(game):
    assert "Now name its blind spot" in beat(game.open("v=2_challenge=1")).said
    assert not game.state.done
    assert game.click("naming", "cell 8", "check").state.done == {1}


@pytest.mark.parametrize("cheat", ["a 1 4 2 5 3", "x escape b x"])
def test_only_a_real_win_counts(game, cheat):
    game.open("v=2_challenge=7").press(cheat)
    for _ in range(40):
        if game.state.history.winner == "X":
            break
        game.click("why").press("r 1 2 3").wait()
    assert game.state.history.winner == "X" and not game.state.challenge.is_beaten
    assert "A win counts only" in game.said


def test_the_menu_closes_on_it_and_a_challenge_that_was_left_goes_on(game):
    assert "Challenge 1 of" in game.resize((390, 664)).tap("menu", "challenge").said
    game.open("v=2_challenge=7_hint=on").press("1 4").tap("check", "beat", "policy")
    assert "It is blind to the left column" in game.tap("challenge").said


def test_it_is_offered_after_a_game_against_minimax_only(game):
    assert "Challenge 1 of" in game.press("1 2 4").wait().click("challenge").said
    assert "challenge" not in game.open("v=2_moves=a1b2c1a3b1_policy=random").targets


@pytest.mark.parametrize("more", ["", "_hint=on", "_view=agent", "_view=answer", "_walk=loss"])
def test_the_words_are_the_same_whatever_the_flaw(game, more):
    def words(number):
        link = f"v=2_challenge={number}{more}"
        text = f"{game.open(link).said} {game.report['link']} {picture(link=link)[1]}"
        return re.sub(r"\b\d[\d,.]*|(?<=mystery)\d+", "N", text)

    assert words(7) == words(13) == words(4)


def test_no_screen_that_tells_opens_before_the_flaw_is_named(game):
    assert not {"lost", "mistake", "compare"} & set(game.open("v=2_challenge=7_view=agent").targets)
    assert "give the answer away" in game.press("w").said and not game.state.walk
    for view in "compare", "difference", "overall-difference":
        assert game.open(f"v=2_challenge=7_view={view}").state.lens_name == "cells"
    game.press("p").click("agent", "compare", "policy mystery7")
    assert game.state.lens_name == "cells"


def test_a_link_from_a_solved_challenge_starts_it_afresh(game):
    game.open("v=2_challenge=7_hint=on").press("1 4")
    assert game.report["link"] == "v=2_challenge=7_hint=on"
    assert game.click("check").report["link"] == "v=2_challenge=7"
    game.click("agent", "lost", "onward")
    assert game.state.history.moves[0] == CELL_NAMES.index("a3")
    assert game.report["link"] == "v=2_challenge=7"
