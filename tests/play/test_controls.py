"""Every key and every button."""

from dataclasses import replace
from pathlib import Path

import pygame
import pytest
from player import SIZES, Player

from explain import Explainer
from explain.report.figures import signed
from game.input.commands import TABLE
from game.state import link

BOARD = "....O.X.X"


def shown(result):
    return [signed(value) for value in result.for_move().values]


@pytest.mark.parametrize(
    ("keys", "settings", "method", "label"),
    [
        ("p", {"policy": "q-learner"}, "sverl-local", "fully trained"),
        ("p p", {"policy": "random"}, "sverl-local", "Random as O"),
        ("p [ [", {"policy": "q-learner@1000"}, "sverl-local", "(1,000 games) wins 0%, draws"),
        ("] ] ] [", {"policy": "q-learner@100"}, "sverl-local", "(100 games)"),
        ("o [", {"opponent": "q-learner@10000"}, "sverl-local", "(10,000 games)"),
        ("m", {}, "value", "forecast"),
        ("m m", {}, "shapley", "choose b1"),
        ("g", {}, "sverl-global", "rest of the game"),
        ("g m m m", {}, "sverl-global", "rest of the game"),
        ("o o", {"opponent": "random"}, "sverl-local", "Opponent: Random"),
        ("u", {"hidden": "uniform"}, "sverl-local", "Hidden cells: uniform"),
        ("o o y", {"opponent": "random", "gamma": 0.9}, "sverl-local", "times 0.9"),
        ("l l", {"loss": -2}, "sverl-local", "loss −2"),
        ("k k", {"seat": "o"}, "sverl-local", "Minimax as O"),
    ],
)
def test_numbers_follow_the_settings_in_the_same_frame(game, keys, settings, method, label):
    game.press("7 5 9 " + keys)
    assert game.numbers == shown(Explainer(**settings).explain(BOARD, method))
    assert label in game.words


# How to bring up a button that is not always there, and its name where it is not the command's.
SETUPS = {"hide": "b", "next": "t", "close": "h", "forward": "left"}
KEY_NAMES = {"esc": "escape", "enter": "return"}


@pytest.mark.parametrize("size", SIZES[:3])
@pytest.mark.parametrize("command", [c for c in TABLE if c.name != "page"], ids=lambda c: c.name)
def test_every_key_has_a_button_that_does_the_same(game, command, size):
    key = KEY_NAMES.get(command.key.lower(), command.key.lower())
    start = game.resize(size).press("7 5 9 " + SETUPS.get(command.name, "")).state
    by_key = game.press(key).state
    assert by_key != start
    for picture in Path().glob("*.png"):
        picture.unlink()

    game.app.dispatch(lambda state: start)
    game.wait(0)
    name = {"policy": "policy q-learner", "method": "method value"}.get(command.name, command.name)
    name = name if size == (1280, 720) else command.name
    if name not in game.targets:
        game.click("more", touch=True)
    if name == command.name and name not in ("back", "forward"):
        assert command.key in " ".join(game.written_on(name)).split()
    by_button = game.click(name, touch=True).state
    assert replace(by_button, sheet=by_key.sheet) == by_key


def test_long_text_turns_its_pages_by_key_and_button(game):
    first = game.resize((360, 640)).press("p [ u 1 2 m m").words
    second = game.press("n").words
    assert first != second and "Probability" in second
    assert game.click("page", touch=True).words == first


def test_help_lists_every_key(game):
    for opener in "h", "?":
        game.press(opener)
        assert all(command.keys in game.words and command.help in game.words for command in TABLE)
        assert "Keys" not in game.press("escape").words


def test_keys_go_by_what_they_type(game):
    game.post(pygame.KEYDOWN, key=pygame.K_AMPERSAND, mod=pygame.KMOD_SHIFT, unicode="1")  # French
    game.post(pygame.KEYDOWN, key=pygame.K_9, mod=pygame.KMOD_RALT, unicode="]")  # German
    assert (game.board, game.state.settings.policy) == ("X........", "q-learner@0")


def test_the_first_screen_is_calm(game):
    def buttons():
        others = ("cell", "bar", "move", "back", "forward")
        return [name for name in game.targets if name.split()[0] not in others]

    assert len(buttons()) <= 16
    game.resize((360, 640))
    assert len(buttons()) <= 7


def test_slow_work_shows_as_busy_and_never_as_stale_numbers(game):
    game.press("7 5 9").app.host.work_seconds = 0
    game.press("y y g")
    assert "Computing" in game.words and "+0.28" not in game.words
    assert game.press("8 left").board == BOARD
    frames = sum(game.app.scene.busy for _ in range(2000) if [game.wait(0.01)])
    assert 10 < frames < 2000
    assert game.numbers == shown(Explainer(gamma=0.7).explain(BOARD, "sverl-global"))


def test_saving_never_overwrites_and_says_where(game, tmp_path):
    (tmp_path / "sverl-tac-toe-1.png").write_text("mine")
    game.press("7 5 9 s")
    assert game.state.notice == f"Saved {tmp_path / 'sverl-tac-toe-2.png'}"
    assert (tmp_path / "sverl-tac-toe-1.png").read_text() == "mine"
    picture = pygame.image.load("sverl-tac-toe-2.png")
    assert picture.get_size() == (1920, 1080)
    assert picture.get_at((130, 740))[:3] == (0x0C, 0x74, 0x75)


def test_saving_where_it_cannot_says_so(game, tmp_path):
    tmp_path.rmdir()
    assert game.press("s").state.notice.startswith("Cannot write")


def test_copying_gives_a_command(game):
    game.press("7 5 9 g c")
    assert pygame.scrap.get_text() == "sverl-tac-toe --link moves=a1b2c1_method=sverl-global"
    assert "Copied" in game.words


def test_a_dropped_file_becomes_the_policy_or_the_opponent(game, flawed_file):
    assert game.press("7 5 9").drop(flawed_file).numbers[6] == "+0.02"
    assert game.press("p p").numbers[6] == "+0.28"
    assert game.press("p p").numbers[6] == "+0.02"
    assert "Opponent: flawed.json" in game.press("j").drop(flawed_file).words


def test_dropping_a_changed_file_again_reloads_it(game, tmp_path):
    path = tmp_path / "minimax"
    for cell in 0, 4:
        path.write_text(f'{{".........": {[int(move == cell) for move in range(9)]}}}')
        assert "100%" in game.drop(path.name).written_on(f"cell {cell}")
    assert "leaves out" in game.words
    assert game.click("policy minimax").written_on("cell 4")[-1] == "11%"


def test_a_bad_file_leaves_the_game_untouched(game, tmp_path):
    (tmp_path / "bad.json").write_text('{"X": []}')
    before = game.press("7 5 9").state
    assert "has 1 cells" in game.drop("bad.json").words
    assert replace(game.state, notice="") == before


def test_a_function_that_fails_under_new_settings_leaves_the_old_ones():
    from explain import as_policy
    from game.state.choosing import adopt

    policy = as_policy(lambda view: [1 / int(view.sum() == 0)] * 9)
    game = Player(adopt("policy", policy, link.read("seat=x")))
    assert "ZeroDivisionError" in game.press("k").words
    assert game.state.settings.seat == "x"
    assert game.press("p k p p p").state.settings.policy == "random"  # P is not stuck before it.


def test_w_walks_through_the_mistakes_and_keeps_the_users_game(game, flawed_file):
    assert "No mistakes" in game.press("1 w").words
    ranked = Explainer(flawed_file).mistakes()
    game.drop(flawed_file).press("w")
    assert game.board == BOARD and "better" in game.written_on("cell 7")
    assert f"Mistake 1 of {len(ranked)}" in game.words and "blunder" in game.words
    assert game.press("w").board == ranked[1][0]
    assert game.press("space w").board == ranked[2][0]
    assert game.press("escape w").board == ranked[3][0]
    assert game.press("left").board == "X........"


def test_a_file_is_read_over_several_frames_while_play_goes_on(game, flawed_file):
    game.press("7 5").app.host.work_seconds = 0
    assert "Reading flawed.json" in game.drop(flawed_file).words
    assert (game.press("9").board, game.state.settings.policy) == (BOARD, "minimax")
    for _ in range(20):
        game.wait(0.01)
    assert game.numbers[6] == "+0.02"
