"""The game in the page, by mouse, keys and touch."""

import io
import random
from dataclasses import replace
from pathlib import Path

import monkey
import pygame
import pytest
from player import Player
from website.visit import Visit

from explain import METHODS, Explainer, as_policy
from game import commands
from game.commands import PickFile, Share
from game.opening import OPENING
from game.saved import link
from game.screen.layout import layout_for
from game.state import loading

BLOCK = "v=2_moves=a1b2c1b1"
PAPER = "moves=a1b2c1"
TEAL = (0x0C, 0x74, 0x75)
KEY_NAMES = {"esc": "Escape", "return": "Enter", "ctrl+z": "Control+z", "page_down": "PageDown"}
KEY_NAMES |= {name: f"Arrow{name.title()}" for name in ("left", "right", "up", "down")}


def browser_key(name):
    return KEY_NAMES.get(name.lower(), name.lower() if len(name) == 1 else name.capitalize())


def screenshot(tab):
    tab.page.wait_for_timeout(300)  # The fade.
    return pygame.image.load(io.BytesIO(tab.page.screenshot()))


def touch(tab, kind, *points):
    if not hasattr(tab, "finger"):
        tab.finger = tab.page.context.new_cdp_session(tab.page)
    spots = [{"x": x, "y": y} for x, y in points]
    tab.finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": spots})


def tap(tab, *names):
    """Scrolls to each, and is no quicker than a double tap."""
    for name in names:
        tab.page.wait_for_timeout(400)
        for _ in range(8):
            if tab.settle()["targets"].get(name, [0] * 4)[3] > 40:
                break
            tab.press("PageDown")
        tab.tap(name)
    return tab.settle()


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_a_whole_game_against_the_agent(request, device):
    tab = request.getfixturevalue(device)
    state = tab.settle()
    while "Your move" in state["spoken"]:
        cell = link.read(state["link"])[0].history.board.index(".")
        state = (tab.tap if device == "phone" else tab.click)(f"cell {cell}")
        assert "O played" in state["spoken"] and state["values"]
    assert "Minimax wins" in state["spoken"] and "winning with" in state["spoken"]


KEYS = [
    key
    for command in commands.with_keys(OPENING)
    if not isinstance(command.intent, PickFile | Share)
    for key in command.keys.split()
]


@pytest.mark.parametrize("key", [*KEYS, "Tab", "Return"])
def test_every_hotkey_does_what_it_does_on_the_desktop(desktop, key):
    start = "moves=a1b2c1b1_at=3_cell=a3_opponent=random"
    window = Player().open("moves=b2").open(start)  # With something to undo.
    name, held = ("z", pygame.KMOD_LCTRL) if key == "Ctrl+Z" else (key.lower(), 0)
    expected = window.press(name.replace("esc", "escape"), held).report
    desktop.open("moves=b2"), desktop.open(start)
    state = desktop.press(browser_key(key))
    assert (state["link"], state["sheet"]) == (expected["link"], expected["sheet"])


def test_digits_and_the_keypad(desktop):
    assert desktop.press(*"a123546879")["link"] == "v=2_moves=a3b3c3b2a2c2b1a1c1_mode=analyse"
    desktop.press("r")
    keyboard = desktop.page.context.new_cdp_session(desktop.page)
    for kind in "keyDown", "keyUp":  # Playwright's own keypad has Num Lock off.
        event = {"key": "7", "code": "Numpad7", "windowsVirtualKeyCode": 103, "text": "7"}
        keyboard.send("Input.dispatchKeyEvent", {"type": kind, "isKeypad": True, **event})
    assert desktop.settle()["link"] == "v=2_moves=a3_mode=analyse"


def test_letter_keys_on_a_cyrillic_layout(desktop):
    keyboard = desktop.page.context.new_cdp_session(desktop.page)
    for kind in "keyDown", "keyUp":
        event = {"key": "з", "code": "KeyP", "windowsVirtualKeyCode": 80, "text": "з"}
        keyboard.send("Input.dispatchKeyEvent", {"type": kind, **event})
    assert desktop.settle()["link"] == "v=2_policy=q-learner"


def test_browser_shortcuts_stay_the_browsers(desktop):
    before = desktop.open(PAPER)
    assert desktop.press("Control+c", "Control+r", "Meta+p", "Alt+m", "Control+1") == before
    assert desktop.page.evaluate(
        "dispatchEvent(new KeyboardEvent('keydown', {key: 'r', ctrlKey: true, cancelable: true}))"
    )


@pytest.mark.parametrize("hidden", ["on-policy", "uniform"])
@pytest.mark.parametrize("policy", ["minimax", "q-learner@1000"])
def test_numbers_equal_the_desktops(desktop, policy, hidden):
    explainer = Explainer(policy, "casual", hidden, gamma=0.9)
    settings = f"v=2_mode=analyse_policy={policy.replace('@', '-')}_hidden={hidden}_gamma=0p9"
    assert set(METHODS) <= set(explainer.methods)
    for method in explainer.methods:
        for board in "....O.X.X", "XO.......":
            state = desktop.open(f"{settings}_method={method}_board={board}")
            expected = explainer.explain(board, method).for_move().values
            assert state["values"] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    "screen",
    [
        "policy=q-learner-3000_view=agent",
        "policy=q-learner-30000_view=compare_moves=a1b2",
        "policy=q-learner-30000_moves=b1b3c3c2a1c1b2_at=4_mode=analyse_walk=loss",
        "moves=a1b2c1b1_view=blindfold_hide=a1b2_cell=a1",
        "moves=a1b2c1b1_view=pairs",
        "view=overall",
        "tour=5",
    ],
)
def test_the_words_equal_the_desktops(desktop, screen):
    assert desktop.open(f"v=2_{screen}")["spoken"] == Player().open(f"v=2_{screen}").said


@pytest.mark.parametrize("size", [(800, 600), (1101, 703), (390, 844), (844, 390), (320, 568)])
@pytest.mark.parametrize(("device", "density", "ratio"), [("desktop", 1, 1), ("phone", 3, 2)])
def test_it_follows_the_window_in_the_right_colours(request, device, density, ratio, size):
    tab = request.getfixturevalue(device)
    tab.page.set_viewport_size({"width": size[0], "height": size[1]})
    tab.page.wait_for_timeout(400)
    state = (tab.tap if device == "phone" else tab.click)("cell 6", "cell 8")
    assert state["link"] == BLOCK
    assert tab.page.evaluate("[canvas.width, canvas.height]") == [side * ratio for side in size]
    x, y, width, height = (side * density / ratio for side in state["targets"]["cell 6"])
    picture = screenshot(tab)
    assert picture.get_at((int(x + width / 8), int(y + height / 2)))[:3] == TEAL
    assert picture.get_at((1, picture.height - 1))[:3] == (0x3A, 0x2B, 0x3B)


def test_a_dense_screen_gets_the_canvas_pixel_for_pixel(new_context, site):
    dense = new_context({"viewport": {"width": 801, "height": 451}, "device_scale_factor": 2})
    tab = Visit(dense, f"{site}#{PAPER}")
    tab.settle()
    shown = screenshot(tab)
    row = tab.page.evaluate("[...canvas.getContext('2d').getImageData(0, 450, 1602, 1).data]")
    assert pygame.image.tobytes(shown.subsurface(0, 450, 1602, 1), "RGBA") == bytes(row)
    assert len(set(row)) > 20


def test_a_link_goes_round(desktop, phone, site):
    state = desktop.press(*"a759guyb7")
    assert desktop.page.url == f"{site}#{state['link']}"
    desktop.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    desktop.press("c")
    desktop.settle("s.spoken.includes('Link copied')")
    copied = desktop.page.evaluate("navigator.clipboard.readText()")
    assert copied == desktop.page.url
    opened = phone.open(copied.partition("#")[2])
    assert (opened["link"], opened["values"]) == (state["link"], state["values"])


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (["blindfold", "cell 6", "cell 8"], "Without a1 and c1"),
        (["blindfold", "hide"], "Seeing nothing"),
        (["pairs"], "a1 and c1 work together"),
        (["method", "method", "menu", "moves", "cell 0"], "How does seeing a3 sway"),
        (["agent", "overall"], "Minimax overall"),
        (["back"], "Minimax's move"),
        (["reset", "undo"], "O played b1"),
        (["policy", "agent", "policy stage 100", "mistake", "onward"], "Mistake 2 of"),
        (["agent", "compare", "differences"], "Difference 1 of"),
        (["menu", "settings", "gamma 0.9", "loss 0.0", "close"], "loss 0, times 0.9"),
        (["menu", "help"], "Hold a cell"),
        (["menu", "tour", "cell 6", "next", "step"], "16%"),
    ],
)
def test_features_by_touch(phone, names, said):
    phone.open(BLOCK)
    assert said in tap(phone, *names)["spoken"]


def test_a_held_finger_selects(phone):
    touch(phone, "touchStart", phone.centre("cell 4"))
    phone.settle("s.link == 'v=2_cell=b2'")
    touch(phone, "touchEnd")
    assert phone.settle()["link"] == "v=2_cell=b2"


def test_a_swipe_scrolls_and_plays_nothing(phone):
    phone.page.set_viewport_size({"width": 390, "height": 664})
    x, y = phone.centre("cell 7")
    touch(phone, "touchStart", (x, y))
    for step in range(1, 6):
        touch(phone, "touchMove", (x, y - 25 * step))
    touch(phone, "touchEnd")
    assert phone.settle("!s.targets.menu")["link"] == ""


def test_saving_is_a_download(phone):
    phone.open(BLOCK)
    with phone.page.expect_download() as download:
        tap(phone, "menu", "share", "save")
    assert download.value.suggested_filename == "sverl-tac-toe.png"
    picture = pygame.image.load(io.BytesIO(Path(download.value.path()).read_bytes()))
    assert picture.get_at((115, 790))[:3] == TEAL


@pytest.mark.parametrize("text", [*monkey.BAD_FILES, " " * 20_000_001], ids=len)
def test_dropping_a_bad_file_changes_nothing(desktop, text):
    before = desktop.open(PAPER)
    desktop.drop("bad.json", text)
    after = desktop.settle("s.spoken.includes('bad.json') && !s.spoken.includes('Reading')")
    assert (after["link"], after["values"]) == (before["link"], before["values"])


def test_nothing_is_drawn_while_idle(desktop):
    desktop.page.evaluate("""() => {
        const pen = canvas.getContext("2d"), put = pen.putImageData.bind(pen);
        window.flips = 0;
        pen.putImageData = (...all) => { flips++; put(...all); };
    }""")
    desktop.press("8")
    desktop.page.wait_for_timeout(500)
    flips = desktop.page.evaluate("flips")
    desktop.page.wait_for_timeout(500)
    assert desktop.page.evaluate("flips") == flips > 0


def test_picking_a_file_by_touch(phone, flawed_file):
    phone.open(PAPER)
    with phone.page.expect_file_chooser() as chooser:
        tap(phone, "agent", "load")
    utf16 = flawed_file.read_text().encode("utf-16")
    chooser.value.set_files({"name": "Glück.JSON", "mimeType": "text/plain", "buffer": utf16})
    state = phone.settle("s.spoken.includes('Loaded Glück.JSON')")
    assert state["values"] == pytest.approx(Explainer(flawed_file).explain("....O.X.X").values)


def test_monkey(phone, request, tmp_path):
    (tmp_path / "small.json").write_text(monkey.SMALL_FILE)
    loaded = loading.choose_policy("policy", as_policy(tmp_path / "small.json"), OPENING)
    page, luck = phone.page, random.Random(2)
    phone.drop("small.json", monkey.SMALL_FILE)
    state = phone.settle("s.spoken.includes('Loaded')")
    checked, events = 0, request.config.option.monkey or 150
    for _ in range(events):
        (kind,) = luck.choices(range(6), [45, 30, 10, 5, 5, 5])
        if kind == 0:
            page.keyboard.press(browser_key(luck.choice(monkey.KEYS)))
        elif kind == 1:
            x, y, width, height = luck.choice(list(state["targets"].values()))
            page.touchscreen.tap((x + width / 2) / 2, (y + height / 2) / 2)
        elif kind == 2:
            page.mouse.click(*(luck.randrange(side) for side in page.viewport_size.values()))
        elif kind == 3:
            page.set_viewport_size({side: luck.randint(50, 900) for side in ("width", "height")})
        elif kind == 4:
            page.mouse.wheel(0, luck.randint(-500, 500))
        else:
            phone.drop("small.json", luck.choice([*monkey.BAD_FILES, monkey.SMALL_FILE]))
        state = phone.settle("!s.spoken.includes('Reading')")
        shown = link.read(state["link"], loaded)[0]
        if not shown.underway:  # A link does not say how far an activity has gone.
            size = page.evaluate("[canvas.width, canvas.height]")
            is_small = layout_for(size, 2).kind != "wide"
            truths = monkey.acceptable(replace(shown, is_small=is_small))
            assert bool(state["values"]) == bool(len(truths))
            assert not state["values"] or abs(truths - state["values"]).max(axis=1).min() < 1e-12
            checked += 1
    assert checked > events / 3
