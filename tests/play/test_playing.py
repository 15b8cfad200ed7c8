"""Play and Analyse: whose move it is, what is explained, and that nothing played is lost."""

from collections import Counter
from dataclasses import replace
from itertools import permutations

import pygame
import pytest
from player import Player

from explain import Explainer
from explain.report.figures import signed

TEAL = (0x0C, 0x74, 0x75)
BLOCK = ["+0.06", "+0.13", "+0.06", "+0.09", "+0.10", "+0.09", "+0.26", "+0.13", "+0.26"]
PAPER = ["+0.01", "+0.07", "+0.01", "+0.01", "+0.04", "+0.01", "+0.28", "+0.12", "+0.28"]


def undo(game):
    return game.press("z", pygame.KMOD_LCTRL)


def test_the_first_screen_explains_the_empty_board(game):
    assert game.numbers == [
        "+0.11",
        "+0.08",
        "+0.11",
        "+0.08",
        "+0.18",
        "+0.08",
        "+0.11",
        "+0.08",
        "+0.11",
    ]
    assert game.colour(4) == TEAL and "Your move" in game.words and "help" in game.targets


@pytest.mark.parametrize("touch", [False, True])
def test_the_agent_answers_and_its_decision_stays_explained(game, touch):
    game.click("cell 6", touch=touch).wait().click("cell 8", touch=touch).wait().wait(60)
    assert game.board == "....O.XOX" and game.numbers == BLOCK
    assert "O played b1, blocking the bottom row" in game.words
    assert "played" in game.written_on("cell 7") and game.colour(6) == game.colour(8) == TEAL


@pytest.mark.parametrize("keys", ["a 7 a", "7 left right", "7 e", "7 b", "7 i"])
def test_a_reply_always_comes(game, keys):
    assert game.press(keys).wait().board == "....O.X.."


def test_a_reload_during_the_pause_gets_the_reply(game):
    assert game.open(game.press("7").report["link"]).wait().board == "....O.X.."


def test_quick_hands_never_play_the_agents_side(game):
    assert game.press("7 9 2").wait().board[1::3] == "XOO"
    assert game.press("r 7 7 5").board == "....O.X.."


def test_policy_turn_lets_it_open_and_the_side_is_then_kept(game):
    assert game.press("space").wait().board.count(".") == 8 and "You are O" in game.words
    assert game.press("r").wait().board.count(".") == 8
    game.press("space").wait().press("left left right right a a p p p").wait()
    assert game.board.count(".") == 6 and "You are O" in game.words
    assert game.click("settings", "side x").state.match.side == "X"
    assert game.state.settings.seat == "either"


def test_my_winning_move_is_not_explained_as_the_agents(game):
    game.open("v=2_moves=a3a1b3b1a2c1_side=o_policy=random")
    assert "You win" in game.words and "X played a2" in game.words and "O played" not in game.said
    expected = Explainer("random", "casual").explain("XX....OO.", "sverl-global").values
    assert game.report["values"] == pytest.approx(expected)
    assert "later" in game.written_on("cell 8")
    assert game.click("swap").state.match.side == "X" and game.board == "........."


def test_moves_placed_by_hand_are_not_the_agents(game):
    assert "played" not in game.press("a 7 1 a").wait().said
    assert game.open(game.report["link"]).state.decision == 2


def test_a_move_that_this_policy_would_not_make_is_said_to_be_so(game):
    game.open("v=2_moves=a1b2c1a3")
    assert "leaving the bottom row open" in game.said and "would have played b1" in game.said
    assert "A blunder: b1 would have kept the draw" in game.said


def test_another_policys_move_is_not_credited_to_this_one(game):
    assert "is Minimax's last move" in game.press("7").wait().words
    assert "How Random sees O's last move" in game.click("policy random").words


def test_on_a_phone_a_new_game_starts_with_the_board_in_sight(game):
    game.resize((390, 664)).open("v=2_moves=a3b2b3c3a2a1").wheel(3)
    assert game.state.scroll and game.tap("again").state.scroll == 0


def test_analyse_explains_the_position_to_move(game):
    game.click("analyse", "settings", "paper").press("7 5 9").wait()
    assert game.board == "....O.X.X" and game.numbers == PAPER
    assert "O must block the bottom row" in game.words
    assert "plays 100%" in game.written_on("cell 7")
    assert "a3 loses" in game.hover("cell 0").words and "b1 draws" in game.hover("cell 7").words


@pytest.mark.parametrize("seat", "xo")
def test_in_analyse_nobody_moves_unless_asked(game, seat):
    game.open(f"seat={seat}").wait().wait()
    assert game.board == "........." and game.press("1").wait().wait().board == "X........"
    assert game.press("space").wait().wait().board.count(".") == 7


def test_undo_in_analyse_gives_my_moves_and_no_more_after_a_change_of_seat(game):
    game.press("a 7 5 9 r").click("settings", "seat x", "close").wait()
    assert undo(game).wait().wait().board == "....O.X.X"


def test_the_same_moves_against_another_agent_are_another_game(game):
    game.press("7 9 6").wait().click("again", "policy q-learner")
    second, (first,) = game.press("7 9 6").wait().state.history, game.state.undo_stack
    assert first.history.moves == second.moves and "Q-learner wins" in game.words
    assert "Minimax wins" in undo(game).words and "Q-learner wins" in undo(game).words


def test_policy_turn_at_the_start_of_a_game_with_moves_is_as_on_a_new_game(game):
    board = game.press("7 9").wait().board
    game.click("move 0", "turn").wait().wait()
    assert game.board.count(".") == 8 and "You are O" in game.words
    assert undo(game).state.history.boards[-1] == board


def test_the_agents_real_moves_obey_the_blindfold(game):
    game.open("moves=a1b2c1").press("x").app.change(replace(game.state, seed=3))
    assert "plays 17%" in game.wait().written_on("cell 7")
    moves = Counter(game.press("space left").state.history.moves[3] for _ in range(120))
    assert len(moves) == 6 and max(moves.values()) < 35


def test_one_can_play_against_a_blindfolded_agent(game):
    game.press("x").click("why").app.change(replace(game.state, seed=3))
    answers = {game.press("r 7").wait().state.history.moves[1] for _ in range(12)}
    assert (
        len(answers) > 2
        and "is blindfolded" in game.words
        and "hidden" in game.written_on("cell 6")
    )
    assert game.click("show").press("r 7").wait().board == "....O.X.."


def test_replaying_a_move_drops_nothing(game):
    moves = game.press("7 9 2").wait().state.history.moves
    game.click("move 0", "cell 6").wait()
    assert game.state.history.moves == moves and game.board == "....O.X.."
    assert "undo" not in game.targets


def test_a_branch_can_be_undone(game):
    moves = game.press("7 9 2").wait().state.history.moves
    assert game.click("move 0", "cell 0").wait().state.history.moves == (0, 4)
    assert game.click("undo").state.history.moves == moves
    assert undo(game).state.history.moves == (0, 4)  # Undo loses nothing either.


@pytest.mark.parametrize("size", [(1280, 720), (320, 568), (667, 375)])
def test_undo_goes_several_deep(game, size):
    game.resize(size).press("a 7 5 9 r r 1 r 2 3 r")
    boards = [game.tap("undo").board for _ in range(3)]
    assert boards == [".XO......", "X........", "....O.X.X"]


def test_one_left_too_many_stays_in_the_same_game(game):
    assert game.press("a 7 5 9 r 1 left left left right").board == "X........"


def test_a_full_undo_stack_drops_its_oldest_game(game):
    openings = list(permutations("123456789", 2))[:31]
    game.press("a")
    for first, second in openings:
        game.press(f"r {first} {second}")
    undo(game).press("r")
    kept = {undo(game).state.history.moves for _ in range(31)}
    assert kept == {(int(first) - 1, int(second) - 1) for first, second in openings[1:]}


@pytest.mark.parametrize("text", ["v=2_moves=b2a3", "tour=2", "broken"])
def test_following_a_link_can_be_undone(game, text):
    game.press("7").wait().open(text).press("escape")
    assert undo(game).board == "....O.X.."


def test_colours_start_to_change_at_once_and_fade(game):
    before = game.press("a 7 5").wait().colour(8)
    assert game.press("9").colour(8) not in (before, TEAL) and game.wait().colour(8) == TEAL


def test_nothing_is_drawn_while_idle(game):
    game.press("7").wait().wait()
    assert not any(game.wait(0.1).app.frame() for _ in range(5))
    assert game.post(pygame.WINDOWEXPOSED)


def test_the_winning_line_keeps_off_the_figures(game):
    game.open("moves=a3b3a2b2a1").wait()
    line, surface = (0xEB, 0x8D, 0x9C), game.app.host.surface()
    cell = game.targets["cell 3"]
    figure = next(pygame.Rect(t.area) for t in game.texts if t.text == game.numbers[3])
    column = [surface.get_at((cell.centerx, y))[:3] for y in range(cell.top, cell.bottom)]
    digits = figure.inflate(0, -figure.h // 3)
    assert line in column and line not in column[digits.top - cell.top : digits.bottom - cell.top]
    assert game.numbers == list(map(signed, Explainer().explain("XO.XO....").values))
    assert game.press("9 space return").click("cell 8").board == "XO.XO.X.."


def test_minimax_draws_itself_in_varied_games(game):
    games = {game.press("r" + " space" * 9).state.history for _ in [game.press("a"), *range(6)]}
    assert len(games) > 1 and all("." not in history.board for history in games)


def test_tiny_windows_do_no_harm(game):
    game.press("7 9").wait()
    for size in (1, 1), (2, 900), (900, 2), (60, 50):
        game.press("h").wheel(99).resize(size).wheel(99).press("h")
        game.resize(size).press("i i b 1 escape h page_down page_down h e e t t v v")
    assert game.resize((1280, 720)).numbers == BLOCK


def test_closing_the_window_ends_the_loop(game):
    game.post(pygame.QUIT)
    assert not game.app.running


def test_stripes_and_the_legend_vanish_where_there_is_no_room_for_them(game):
    game.open("moves=a1b2c1_hidden=uniform")
    for side in range(1, 130, 3):
        game.resize((side, 300)).resize((600, side)).press("i").press("i")
    assert any(number.startswith("−") for number in game.resize((1280, 720)).numbers)


def test_a_slow_machine_takes_time_over_the_reply_but_follows_the_user_at_once(game):
    expected = game.press("7").wait().wait().pixels()
    slow = Player()
    slow.press("7").app.host.work_seconds = 0
    slow.wait(0.5)
    assert slow.board.count("O") == 1 and "Minimax's move" in slow.words
    while slow.app.display.is_working:
        slow.wait(0.01)
    assert slow.wait().pixels() == expected
    for cell in "cell 0", "cell 1":
        assert slow.hover(cell).canvas.hover.name == cell
