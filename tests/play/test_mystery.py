"""The mystery agents, their hints, and that nothing tells the answer early."""

import re
from dataclasses import replace

import numpy as np
import pygame
import pytest
from player import Player

from explain import CELL_NAMES, Explainer, as_policy, compare, positions
from explain.report.figures import percent
from explain.tictactoe.minimax import FLAWS
from explain.tictactoe.rules import LINES, is_finished, legal_moves, play
from game.activities.mystery import KINDS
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


def test_the_list_offers_each_set_of_agents_that_differ_only_by_a_turn_of_the_board():
    grid = np.arange(9).reshape(3, 3)
    turns = [np.rot90(each, k).ravel() for each in (grid, grid.T) for k in range(4)]
    for numbers in KINDS.values():
        turned = {tuple(sorted(turn[list(FLAWS[numbers[0]])].tolist())) for turn in turns}
        assert turned == {FLAWS[number] for number in numbers}
    assert sorted(sum(KINDS.values(), ())) == list(FLAWS) and len(KINDS) == 6


def test_the_turn_is_random(game):
    numbers, start = set(), game.state
    for seed in range(16):
        game.app.change(replace(start, seed=seed))
        numbers.add(on_screen(choose(game.wait(0), "first")))
    assert numbers == set(KINDS["First"])


def on_screen(game):
    return int(game.state.settings.policy.removeprefix("mystery"))


def choose(game, kind):
    if "challenge" not in game.targets:
        game.tap("menu")
    return game.tap("challenge", f"mystery {kind}")


def strongest_pink(game):
    """The cell, or for a line the three cells, with the strongest colour on screen."""
    surface, targets = game.wait().app.host.surface(), game.targets
    patches = [
        pygame.Rect(0, 0, 18, 18).move_to(center=targets[f"cell {c}"].center) for c in range(9)
    ]
    redness = [pygame.transform.average_color(surface, patch)[0] for patch in patches]
    ranked = sorted(range(9), key=lambda cell: -redness[cell])
    return ranked[:3] if len(FLAWS[on_screen(game)]) == 3 else ranked[:1]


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
    assert "must block" in game.said and "can be worth seeing" in game.said
    assert "blind" not in game.said.lower()
    assert both.difference(board, "sverl-global").values[cells].sum() < -0.05


def test_the_first_hint_is_a_position_where_it_goes_wrong_beside_minimax(game):
    game.open("v=2_challenge=1").click("example")
    own, best = game.app.display.scene.content.boards
    both = compare("mystery1", "minimax", opponent="casual")
    assert own.marks in both.first.blunders() and not own.ringed
    for board, result in zip((own, best), both.explain(own.marks, "sverl-global"), strict=True):
        assert board.values == pytest.approx(result.values)
    assert "c1" not in game.said and "pink" not in game.click("overall").said
    assert game.report["link"] == "v=2_challenge=1_hint=on"


@pytest.mark.parametrize("size", [(320, 568), (390, 664), (1280, 720)])
def test_three_from_the_list_and_the_browser_remembers(size):
    game = Player(page="").resize(size)
    for kind in "first", "second", "third":
        own, best = (
            percent(Explainer(name).outcomes("random").win)
            for name in (choose(game, kind).state.settings.policy, "minimax")
        )
        assert f"wins {own} of its games against Random, and Minimax {best}." in game.said
        cells = strongest_pink(game.tap("example", "overall"))
        game.tap(*(f"cell {cell}" for cell in cells[:2]))
        assert game.written_on("check"), "The button must be in sight."
        assert "Done: you named its flaw" in beat(game.tap("check", "beat")).said
    assert game.tap("next mystery").reload().written_on("mystery third") == ["done", "Third"]
    assert game.written_on("mystery fourth") == ["Fourth"]


def test_what_the_browser_remembered_in_release_3_is_still_done():
    game = Player(page="").other_tab_remembers("11 16").click("challenge")
    done = [kind for kind in KINDS if "done" in game.written_on(f"mystery {kind.lower()}")]
    assert done == ["First", "Sixth"]


def test_a_wrong_answer_says_so_and_the_next_tap_starts_afresh(game):
    game.open("v=2_challenge=7").click("naming", "cell 0")
    assert "Your answer: it takes your mark on a3 for an empty cell" in game.said
    assert "a3 is only a part" in game.click("check").said and game.report["values"] is None
    assert "No, its flaw is not the top row" in game.click("cell 1", "cell 2", "check").said
    assert "Right: it plays as if the left column did not" in game.press("7 4 1 return").said


def test_it_can_be_beaten_first_and_named_after(game):
    assert "Now name its flaw" in beat(game.open("v=2_challenge=1")).said
    assert "1" not in game.state.achieved
    assert "1" in game.click("naming", "cell 8", "check").state.achieved


@pytest.mark.parametrize("cheat", ["a 1 4 2 5 3", "x"])
def test_only_a_real_win_counts(game, cheat):
    game.open("v=2_challenge=7").press(cheat)
    for _ in range(40):
        if game.click("why").state.history.winner == "X":
            break
        game.press("r 1 2 3").wait()
    assert game.state.history.winner == "X" and "beaten7" not in game.state.achieved
    assert "A win counts only" in game.said


@pytest.mark.parametrize(
    ("start", "counts"),
    [("moves=a3b2a2c3", True), ("board=X---O----_moves=a2c3", False), ("moves=a3b2a2c3a1", False)],
)
def test_a_win_counts_if_it_is_a_whole_game_and_i_make_its_last_move(game, start, counts):
    game.open(f"v=2_challenge=7_{start}").press("7 left right")
    assert "You win" in game.words and ("beaten7" in game.state.achieved) == counts


def test_a_flaw_stays_named_while_i_am_away(game):
    game.open("v=2_challenge=7_hint=on").press("1 4 return")
    assert "It has one flaw" in choose(game, "third").said
    assert "the left column did not count. Use that" in choose(game, "fifth").said


def test_now_beat_it_gives_a_clean_game(game):
    game.open("v=2_challenge=7_hide=a3_mode=analyse_moves=b2_hint=on").press("1 4 return return")
    assert game.report["link"] == "v=2_challenge=7" and "Use that to beat it" in game.said


def test_leaving_gives_my_screen_back(game):
    link = game.press("7").wait().press("m").report["link"]
    assert choose(game, "first").press("5").wait().click("leave").report["link"] == link
    assert game.click("undo").board[4] == "X"


@pytest.mark.parametrize("more", ["", "_hint=on", "_view=agent", "_view=answer", "_walk=loss"])
def test_the_words_are_the_same_whatever_the_flaw(game, more):
    def words(number):
        link = f"v=2_challenge={number}{more}"
        text = f"{game.open(link).said} {game.report['link']} {picture(link=link)[1]}"
        return re.sub(r"[+−]?\b\d[\d,.]*|(?<=mystery)\d+", "N", text)

    assert words(7) == words(13) == words(4)


def test_while_it_is_unsolved_the_panel_does_not_say_which_cell_matters_most(game):
    said = game.open("v=2_challenge=3_moves=a1b2c1b1").said
    assert "O played b1" in said and not re.search("matters most|Without|a1", said)
    assert "matters most" in game.click("naming", "cell 4", "check", "game").said


def test_no_screen_that_tells_opens_before_the_flaw_is_named(game):
    for name in "lost", "mistake", "compare", "overall":
        before = game.open("v=2_challenge=7_view=agent").report["link"]
        assert "give the answer away" in game.click(name).said and game.report["link"] == before
    for view in "compare", "difference", "overall-difference":
        assert game.open(f"v=2_challenge=7_view={view}").state.lens_name == "cells"


def test_a_slip_onto_another_policy_does_not_end_it(game):
    game.open("v=2_challenge=7_hint=on").click("policy random")
    assert game.report["link"] == "v=2_challenge=7_hint=on" and "Leave the challenge" in game.said


def test_a_puzzle_is_no_way_round_the_secret(game):
    game.open("v=2_challenge=1").click("blindfold", "make puzzle")
    assert "give the answer away" in game.said and "challenge=1" in game.report["link"]


def test_a_hint_does_not_repeat_a_wrong_answer(game):
    assert "No, its flaw" in game.open("v=2_challenge=3_view=naming").click("cell 0", "check").said
    assert "No, its flaw" not in game.click("example").said


def test_a_link_from_a_solved_challenge_starts_it_afresh(game):
    game.open("v=2_challenge=7_hint=on").press("1 4")
    assert game.report["link"] == "v=2_challenge=7_hint=on"
    assert game.click("check").report["link"] == "v=2_challenge=7"
    game.click("game", "agent", "lost", "onward")
    assert game.state.history.moves[0] == CELL_NAMES.index("a3")
    assert "Use that to beat it" in game.click("leave", "why").said
    assert "It has one flaw" in game.open("v=2_challenge=7").said


def test_the_command_gives_the_nine_numbers_of_a_hint():
    words = picture(link="v=2_challenge=1_hint=on")[1]
    assert "a3 −0.009, b3 −0.004" in words and "c1 −0.027" in words and "Click" not in words
