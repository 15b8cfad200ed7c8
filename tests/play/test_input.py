"""Keys, the mouse and fingers."""

import monkey
import pygame
import pytest
from player import Player

from explain import Explainer
from game.commands import key_table
from game.hosts.host import Focused
from game.input import focus
from game.picture.canvas import Canvas
from game.picture.outline import CONTROLS

BOARD = "....O.X.X"


@pytest.mark.parametrize(
    ("keys", "settings", "method", "label"),
    [
        ("p", {"policy": "q-learner"}, "sverl-local", "100k games"),
        ("p p", {"policy": "random"}, "sverl-local", "Random as O"),
        ("p [ [", {"policy": "q-learner@10000"}, "sverl-local", "10k games"),
        ("o [", {"opponent": "q-learner@30000"}, "sverl-local", "a Q-learner opponent"),
        ("o o m", {"opponent": "random"}, "value", "expected score"),
        ("m m", {}, "shapley", "plays b1"),
        ("g", {}, "sverl-global", "rest of the game"),
        ("g m m m", {}, "sverl-global", "rest of the game"),
        ("m m m", {}, "sverl-local", "this one move"),
        ("u", {"hidden": "uniform"}, "sverl-local", "Minimax as O"),
    ],
)
def test_numbers_follow_the_settings_in_the_same_frame(game, keys, settings, method, label):
    game.open("moves=a1b2c1").press(keys)
    expected = Explainer(**settings).explain(BOARD, method).for_move().values
    assert game.report["values"] == pytest.approx(expected)
    assert label in game.words


BUTTONS = {
    "space": ["turn"],
    "r": ["reset"],
    "left": ["back"],
    "a": ["menu", "play"],
    "g": ["menu", "variant sverl-global"],
    "b": ["blindfold"],
    "x": ["blindfold", "hide"],
    "i": ["pairs"],
    "v": ["agent", "overall"],
    "w": ["agent", "mistake"],
    "o": ["settings", "opponent q-learner"],
    "u": ["settings", "hidden uniform"],
    "t": ["menu", "tour"],
}


@pytest.mark.parametrize("size", [(320, 568), (667, 375), (1280, 720)])
def test_buttons_do_what_the_keys_do(game, size):
    start = game.resize(size).open("moves=a1b2c1_policy=random").state
    for key, names in BUTTONS.items():
        by_key = game.press(key).report["link"]
        game.app.change(start)
        game.wait(0)
        for name in names:
            if name != "menu" or name in game.targets:
                game.tap(name)
        assert game.report["link"] == by_key, key
        game.app.change(start)


def test_no_slip_of_a_finger_changes_the_discount_the_loss_or_the_seat(game):
    before = game.open("v=2_moves=a1b2").state
    assert game.press("y l k j n").state == before and not game.app.notice


def test_help_opens_the_paper(game, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: not opened.append(address))
    game.click("help", "paper")
    assert opened == ["https://arxiv.org/abs/2306.05810"]


def test_the_keypad_plays_by_its_shape(game):
    assert game.press("a [1] [5] [3]").board == BOARD


def test_keys_go_by_what_they_type(game):
    game.post(pygame.KEYDOWN, key=pygame.K_AMPERSAND, mod=pygame.KMOD_SHIFT, unicode="1")  # French
    game.post(pygame.KEYDOWN, key=pygame.K_9, mod=pygame.KMOD_RALT, unicode="]")  # German
    assert (game.board, game.state.settings.policy) == ("X........", "q-learner")


@pytest.mark.parametrize("letters", ["зья", "πμζ"])
def test_letter_keys_work_in_other_alphabets(game, letters):
    game.press("a 7 r")
    places = pygame.KSCAN_P, pygame.KSCAN_M, pygame.KSCAN_Z
    for letter, place, mod in zip(letters, places, (0, 0, pygame.KMOD_LCTRL), strict=True):
        typed = "" if mod else letter
        game.post(pygame.KEYDOWN, key=ord(letter), scancode=place, unicode=typed, mod=mod)
    assert game.report["link"] == "v=2_moves=a1_mode=analyse_policy=q-learner_method=value"


@pytest.mark.parametrize("mod", [pygame.KMOD_LCTRL, pygame.KMOD_LGUI, pygame.KMOD_LALT])
def test_shortcuts_are_not_hotkeys(game, mod):
    before = game.press("a 7").state
    assert game.press("r c s p 1", mod).state == before


def test_help_lists_every_key(game):
    assert "keypad by its shape" in game.press("?").said and "Shift+Tab" in game.said
    assert all(f"{key}: {meaning}." in game.said for key, meaning in key_table(game.state))
    assert "Keys" not in game.press("escape").said


@pytest.mark.parametrize("size", [(1280, 720), (390, 664), (667, 375)])
@pytest.mark.parametrize("setup", ["", "e", "] v v", "t"])
def test_tab_goes_round_every_control_and_brings_it_into_sight(game, size, setup):
    game.resize(size).open("v=2_moves=a1b2_view=agent").press(setup)
    wanted = [part.name for part in game.parts if part.role in CONTROLS and part.enabled]
    for name in [*wanted, wanted[0]]:
        assert game.press("tab").state.focus == name
        assert game.canvas.target_named(name).scroll is None
    assert game.press("tab", pygame.KMOD_SHIFT).state.focus == wanted[-1]
    if setup != "e":
        assert set(wanted) == {t.spot.name for t in game.canvas.targets if t.intent}


def test_enter_presses_the_cell_or_the_control_that_has_the_focus(game):
    game.press("tab tab").press("tab", pygame.KMOD_SHIFT)
    assert "Selected the empty a3, +0.11" in game.said
    assert "X on a3" in game.press("return").said and "O on b2" in game.wait().said
    assert game.press("e tab tab tab return").state.settings.opponent == "minimax"


def test_enter_plays_a_cell_that_the_mouse_has_selected_but_not_behind_a_dialog(game):
    assert game.click("cell 5", button=3).press("e return").board == "........."
    assert game.press("escape return").board == ".....X..."


def test_tab_before_the_first_screen_does_nothing(game):
    assert focus.step(1, game.state, Canvas(1))(game.state) == game.state


def test_the_arrows_go_from_tab_to_tab(game):
    game.open("v=2_moves=a1b2").hear(Focused("why"))
    assert [game.press(key).state.focus for key in ("right", "left", "left")] == [
        "blindfold",
        "why",
        "agent",
    ]
    assert game.press("return").state.lens_name == "agent" and game.state.history.at == 2


def test_shortcuts_can_be_turned_off():
    game = Player(page="v=2_moves=a1b2").click("settings", "shortcuts false").press("escape")
    before = game.reload().state
    game.post(pygame.KEYDOWN, key=ord("é"), mod=pygame.KMOD_SHIFT, unicode="2")  # French
    assert game.press("p m r 9 [3] space ] h").state == before and "Space" not in game.words
    assert game.press("left").state.history.at == 1 and game.press("tab").state.selected == 0
    assert game.click("settings", "shortcuts true").press("escape r").board == "........."


def test_with_less_motion_nothing_fades_or_glides(game):
    game.resize((390, 664)).app.host.allows_motion = lambda: False
    at_once = game.open("moves=a1b2c1").pixels()
    assert game.wait().pixels() == at_once
    assert swipe(game).wait().state.scroll == 80


@pytest.mark.parametrize("size", [(390, 664), (1280, 720)])
def test_a_view_of_all_positions_has_no_buttons_for_the_moves(game, size):
    assert {"back", "move 1"} <= set(game.resize(size).open("v=2_moves=a1b2").targets)
    assert not {"back", "move 1"} & set(game.press("v").targets)


def test_a_double_click_on_open_answers_for_one_file_only(game, tmp_path):
    paths = [tmp_path / name for name in ("first.json", "second.json")]
    for path, text in zip(paths, (monkey.Q_FILE, monkey.DOUBTFUL_FILE), strict=True):
        path.write_text(text)
    assert "first.json (1 more to come)" in game.drop(*paths).wait().wait().words
    spot = game.answer(opens=False).wait().targets["open file"].center
    assert len(game.click_at(spot).wait(0.1).click_at(spot).state.imports) == 1
    assert "second.json" in game.words and "more to come" not in game.words


def test_a_slow_click_is_a_move_and_a_held_finger_selects(game):
    assert game.tap("cell 3", hold=0.6).state.selected == 3
    assert game.click("cell 5", button=3).state.selected == 5
    assert game.board == "........."
    assert game.click("cell 0", hold=0.6).board == "X........"


def test_dragging_off_a_cell_plays_nothing(game):
    game.post(pygame.MOUSEBUTTONDOWN, button=1, pos=game.targets["cell 0"].center)
    game.post(pygame.MOUSEBUTTONUP, button=1, pos=game.targets["cell 1"].center)
    assert game.board == "........."


def test_a_double_tap_does_not_press_what_the_first_brought(game):
    spot = game.resize((390, 664)).targets["menu"].center
    assert game.click_at(spot, True).wait(0.15).click_at(spot, True).state.dialog == "menu"
    assert game.wait().click_at(spot, True).state.dialog == ""


def swipe(game):
    x, y = game.targets["cell 7"].center
    game.post(pygame.MOUSEBUTTONDOWN, button=1, pos=(x, y), touch=True)
    for step in range(1, 5):
        game.wait(0.02).post(pygame.MOUSEMOTION, pos=(x, y - 20 * step), touch=True)
    assert game.state.scroll == 80
    game.post(pygame.MOUSEBUTTONUP, button=1, pos=(x, y - 80), touch=True)
    return game


def test_a_swipe_scrolls_and_plays_nothing(game):
    assert swipe(game.resize((390, 664))).wait().state.scroll > 150 and game.board == "........."


def test_a_long_sheet_scrolls_by_wheel_and_keys(game):
    assert "Scroll a page" not in game.press("h").words and game.report["scrolls"]
    assert "Scroll a page" in game.wheel(50).words
    assert game.press("page_up " * 4).state.scroll == 0
    assert game.press("down down up").state.scroll == 48


def test_hints_follow_the_input_and_not_the_size(game):
    assert "Click" in game.resize((1200, 800)).words and "Space" in game.words
    assert "Tap" in game.tap("why").words and "Space" not in game.words
    assert "Click" in game.resize((390, 664)).click("why").words


def test_space_presses_the_button_that_has_the_focus(game):
    while game.state.focus != "analyse":
        game.press("tab")
    assert not game.press("space").state.match.playing and game.board == "........."


@pytest.mark.parametrize("size", [(390, 664), (1280, 720)])
@pytest.mark.parametrize("step", [1, 7])
def test_a_double_tap_on_the_tours_next_goes_one_step(game, size, step):
    spot = game.resize(size).open(f"v=2_tour={step}").targets["next"].center
    assert (
        game.click_at(spot, True).wait(0.1).click_at(spot, True).report["link"]
        == f"v=2_tour={step + 1}"
    )


def test_quick_taps_on_an_arrow_all_count(game):
    spot = game.open("moves=a1b2c1").targets["back"].center
    assert game.click_at(spot, True).wait(0.1).click_at(spot, True).state.history.at == 1


def test_every_move_is_two_presses_away_on_a_phone(game):
    assert "every move" in game.resize((320, 568)).tap("menu", "moves").words
    assert "every move" in game.press("h").said


def test_a_glide_does_not_outlast_its_screen(game):
    swiped = swipe(game.resize((390, 664)).open("v=2_moves=a1b2c1b1")).state.scroll
    assert game.wait(0.02).state.scroll > swiped
    assert game.open("v=2_moves=a1b2").wait(0.1).state.scroll == 0
