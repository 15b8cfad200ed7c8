"""A game records who played it, and its review says where it turned."""

import random

import pygame
import pytest

from explain import CELL_NAMES, Explainer
from explain.tictactoe.rules import is_finished, legal_moves, play, winning_lines

LOST = "v=2_moves=a3b2b3c3a2a1"


def undo(game):
    return game.press("z", pygame.KMOD_LCTRL).wait().wait()


def strip(game):
    labels = (game.written_on(f"move {at + 1}") for at in range(len(game.state.history.moves)))
    return ["".join(reversed(texts)) for texts in labels]


def outcome(board):
    """For the player to move, with perfect play: 1, 0 or −1. It shares no code with the game's."""
    if is_finished(board):
        return -len(winning_lines(board)[:1])
    return max(-outcome(play(board, cell)) for cell in legal_moves(board))


def test_a_lost_game_says_where_it_turned_and_one_press_tries_again(game):
    game.press("1 2 4").wait()
    assert "Your a2 lost the game; a1 would have drawn." in game.said
    assert strip(game) == ["X a3", "O b2", "X b3", "O c3", "X a2??", "O a1"]
    assert game.click("retry").wait().board == "XXO.O...." and "Your move" in game.words
    assert game.press("7").wait().board == "XXOOO.X.."
    assert undo(game).board == "XXOXO.O.." and "Minimax wins" in game.words


def test_the_agents_own_slip_is_shown_and_explained(game):
    game.open("v=2_moves=a1b2c1a3b1_policy=random")
    assert "Random's a3 lost the game; b1 would have drawn." in game.said
    assert "O played a3, leaving the bottom row open" in game.click("retry").said


def test_the_review_names_every_move_that_would_have_drawn(game):
    said = game.open("v=2_moves=b2b3a3c1a1c3a2_policy=random").said
    assert "You win" in said and "Random's b3 lost the game; a3, c3, a1 or c1 would have" in said


@pytest.mark.parametrize("more", ["mode=analyse", "side=o"])
def test_see_that_move_explains_that_move_in_either_mode(game, more):
    game.open(f"v=2_moves=a1b2c1a3b1_by=you-random-you-random-you_policy=random_{more}")
    assert "O played a3, leaving the bottom row open" in game.click("retry").wait().said
    expected = Explainer("random", "casual").explain("....O.X.X", "sverl-global").values
    assert game.report["values"] == pytest.approx(expected)
    assert "played" in game.written_on("cell 0")


def test_after_trying_again_by_keyboard_the_result_is_spoken_first(game):
    game.press("1 2 4").wait()
    while game.state.focus != "retry":
        game.press("tab")
    assert game.press("return 4").wait().said.startswith("O on a1. Minimax wins.")


def test_a_phone_lists_the_moves_with_their_marks(game):
    assert game.resize((320, 568)).open(LOST).reveal("move 5").written_on("move 5") == ["X a2??"]


def test_marks_and_turning_points_agree_with_a_search(game):
    luck, seen = random.Random(4), set()
    for _ in range(25):
        boards, moves = ["X...O...."], []
        while not is_finished(boards[-1]):
            moves.append(luck.choice(legal_moves(boards[-1])))
            boards.append(play(boards[-1], moves[-1]))
        game.open(f"v=2_board=X---O----_mode=analyse_moves={''.join(CELL_NAMES[m] for m in moves)}")
        turned = "Neither side made a blunder"
        for label, cell, before, after in zip(strip(game), moves, boards, boards[1:], strict=False):
            mark = "" if outcome(before) == -outcome(after) else "??" if outcome(after) else "?"
            assert label.endswith(CELL_NAMES[cell] + mark)
            if mark:
                turned = f"{CELL_NAMES[cell]} {'lost the game' if mark == '??' else 'missed a win'}"
            seen.add(mark)
        assert turned in game.said
    assert seen == {"", "?", "??"}


@pytest.mark.parametrize("choice", ["seat x", "side o"])
def test_taking_the_other_side_starts_a_new_game_and_undo_gives_mine_back(game, choice):
    for moves, headline in ("1 2 4", "Minimax wins"), ("7 9", "Your move"):
        board = game.open("").press(moves).wait().board
        game.click("settings", choice)
        assert game.wait().board.count(".") == 8 and "You are O" in game.words
        assert undo(game).board == board and headline in game.words and "You are X" in game.words


def test_changing_sides_twice_moves_nothing_for_me(game):
    board = game.press("7 9").wait().board
    game.click("settings", "side o", "settings", "side x").wait()
    assert game.board == "........." and undo(game).board == board


def test_a_seat_taken_in_analyse_does_not_take_over_my_game(game):
    board = game.press("7 9").wait().board
    assert game.press("a").click("settings", "seat x").press("a").wait().board.count(".") == 8
    assert board in {undo(game).board for _ in range(3)}


def test_the_winner_stays_whoever_won(game):
    game.press("1 2 4").wait()
    assert "Minimax wins" in game.press("p").words
    assert "Minimax wins" in game.open(game.report["link"]).words
    assert "Minimax wins" in undo(game.press("r p")).words
    assert game.state.settings.policy == "random"


def test_a_side_that_several_players_shared_goes_by_its_mark(game):
    assert "O wins" in game.press("1 2").wait().press("a 4 7").words
    assert "X wins" in game.press("r 1 4 2 5 3").words


def test_the_agents_move_is_still_its_own_after_analyse_and_a_link(game):
    game.press("7 9").wait().press("a")
    assert "O played b1" in game.open(game.report["link"]).press("a").said
    assert "is Minimax's last move" in game.words
