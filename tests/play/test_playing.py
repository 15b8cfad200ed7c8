"""The board, the history and the computer's moves."""

import pygame
import pytest

from explain import Explainer
from explain.report.figures import signed

TEAL, BACKGROUND = (0x0C, 0x74, 0x75), (0x3A, 0x2B, 0x3B)
PAPER = ["+0.01", "+0.07", "+0.01", "+0.01", "+0.04", "+0.01", "+0.28", "+0.12", "+0.28"]


def test_the_papers_position(game):
    game.press("7 5 9")
    assert game.numbers == PAPER
    game.wait(0.15)
    assert game.colour(6) == game.colour(8) == TEAL
    assert "100%" in game.written_on("cell 7")
    assert "−0.28" in game.words  # The legend.


@pytest.mark.parametrize("touch", [False, True])
def test_one_click_or_tap_is_one_move(game, touch):
    game.click("cell 6", "cell 4", "cell 8", touch=touch)
    assert game.board == "....O.X.X"
    assert (game.state.hover is None) == touch


def test_the_keypad_plays_by_its_shape(game):
    assert game.press("[1] [5] [3]").board == "....O.X.X"


def test_the_empty_board_invites_a_move_and_has_a_floor(game):
    assert game.numbers == ["0.00"] * 9
    assert game.colour(4) == BACKGROUND
    assert "Make a move" in game.words and "+0.10" in game.words


def test_colours_start_to_change_at_once_and_fade_without_blocking(game):
    game.press("7 5").wait(1)
    before = game.colour(8)
    assert game.press("9").colour(8) not in (before, TEAL)
    assert game.press("8").board == "....O.XOX"


def test_nothing_is_drawn_while_idle(game):
    game.press("7").wait(1)
    assert not any(game.wait(0.1) for _ in range(5))
    assert game.post(pygame.WINDOWEXPOSED)


def test_hovering_shows_a_ghost_and_the_evaluation(game):
    game.press("7 5 9").wait(1)
    ring = game.targets["cell 0"].inflate(-40, -40)
    before = pygame.transform.average_color(game.app.host.surface(), ring)
    assert "Minimax evaluation of a3: loss" in game.hover("cell 0").words
    assert pygame.transform.average_color(game.app.host.surface(), ring)[0] > before[0]
    assert "Minimax evaluation of b1: draw" in game.hover("cell 7").words
    game.post(pygame.WINDOWLEAVE)
    assert "evaluation" not in game.words


def test_selecting_does_not_play(game):
    assert game.click("cell 3", touch=True, hold=0.5).state.selected == 3
    assert game.click("cell 5", button=3).state.selected == 5
    assert game.press("tab tab").press("tab", pygame.KMOD_SHIFT).state.selected == 6
    assert game.board == "........."
    assert game.press("return").board == "......X.."


def test_dragging_off_a_cell_plays_nothing(game):
    game.post(pygame.MOUSEBUTTONDOWN, button=1, pos=game.targets["cell 0"].center)
    game.post(pygame.MOUSEBUTTONUP, button=1, pos=game.targets["cell 1"].center)
    assert game.board == "........."


def test_the_end_shows_the_line_and_keeps_the_last_decision(game):
    game.press("1 4 2 5 3").wait(1)
    assert "X wins" in game.words and "Last decision: X played c3" in game.words
    assert game.numbers == list(map(signed, Explainer().explain("XX.OO....").values))
    first = game.targets["cell 0"]
    between = first.right - 15, round(first.y + first.h * 0.46)
    assert game.app.host.surface().get_at(between)[:3] == (0xEB, 0x8D, 0x9C)
    assert game.press("9 space 1 return").click("cell 8").board == "XXXOO...."


def test_taken_cells_and_tiny_windows_do_no_harm(game):
    game.press("7 5 9 5").click("cell 6")
    for size in (1, 1), (2, 900), (900, 2), (60, 50):
        game.resize(size).press("i i b 1 b h h e e t t")
    assert game.resize((1280, 720)).numbers == PAPER


def test_minimax_draws_itself_in_varied_games(game):
    games = set()
    for _ in range(6):
        assert "Draw" in game.press("r" + " space" * 9).words
        games.add(game.state.history.moves)
    assert len(games) > 1


def test_history_steps_and_branches(game):
    game.press("7 5 9")
    assert game.press("left left").board == "......X.."
    assert game.press("right").board == "....O.X.."
    assert game.click("move 3").numbers == PAPER
    assert game.click("move 1").press("1").state.history.moves == (6, 0)


def test_a_reset_can_be_undone_even_a_double_one(game):
    assert game.press("7 5 9 r r").board == "........."
    assert game.press("left").numbers == PAPER


def test_auto_reply_waits_and_its_decision_is_one_key_away(game):
    game.press("7 5 a 9").wait(0.5)
    assert game.numbers == PAPER
    game.wait(0.5)
    assert game.board == "....O.XOX"
    game.press("left").wait(5)
    assert game.numbers == PAPER


def test_a_quick_second_move_is_still_the_users(game):
    assert game.press("7 5 a 9 2").board == ".X..O.XOX"


def test_with_a_seat_the_opponent_takes_the_other_turns(game):
    game.open("seat=o")
    assert "The agent plays O only" in game.words
    game.wait(1), game.wait(5)
    assert game.board.count(".") == 8 and "worth to O" in game.words


@pytest.mark.parametrize("mod", [pygame.KMOD_LCTRL, pygame.KMOD_LGUI, pygame.KMOD_LALT])
def test_shortcuts_are_not_hotkeys(game, mod):
    before = game.press("7").state
    assert game.press("r c s p 1", mod).state == before


def test_closing_the_window_ends_the_loop(game):
    game.post(pygame.QUIT)
    assert not game.app.running


def test_stepping_back_too_far_loses_neither_game(game):
    assert game.press("1 2 r 7 5 9" + " left" * 4).board == "XO......."
    assert game.press("left left left").numbers == PAPER


def test_replaying_a_move_gets_a_reply_again(game):
    assert "Your turn" not in game.press("7 a").words
    game.press("5").wait(1)
    game.press("left left 5").wait(1)
    assert game.state.history.at == 3 and "Your turn" in game.words
