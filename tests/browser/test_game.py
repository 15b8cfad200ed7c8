"""The game in the page, by mouse, keys and touch."""

import io
import random
from contextlib import nullcontext
from pathlib import Path

import monkey
import pygame
import pytest
from website.visit import SITE, Visit

from explain import METHODS, Explainer, as_policy
from game.input.commands import TABLE
from game.state import link
from game.state.model import State
from game.state.tour import STEPS

PAPER = "moves=a1b2c1"
KEY_NAMES = {"left": "ArrowLeft", "right": "ArrowRight", "esc": "Escape", "return": "Enter"}


def browser_key(name):
    return KEY_NAMES.get(name.lower(), name.lower() if len(name) == 1 else name.capitalize())


def screenshot(tab):
    tab.page.wait_for_timeout(300)  # The fade.
    return pygame.image.load(io.BytesIO(tab.page.screenshot()))


def test_a_whole_game_by_mouse(desktop):
    state = desktop.click(*[f"cell {cell}" for cell in (0, 3, 1, 4, 2)])
    assert state["link"] == "moves=a3a2b3b2c3" and state["spoken"].startswith("X wins")


def test_a_whole_game_by_touch(phone):
    assert len(phone.tap("turn")["link"]) == len("moves=a1")  # One tap, one move.
    state = phone.tap("reset", *[f"cell {cell}" for cell in (0, 3, 1, 4, 2)])
    assert state["link"] == "moves=a3a2b3b2c3" and state["spoken"].startswith("X wins")


@pytest.mark.parametrize("command", TABLE, ids=lambda command: command.name)
def test_every_hotkey_does_what_it_does_on_the_desktop(desktop, command):
    start = "moves=a1b2c1b1_at=3_cell=a3"
    expected = command(link.read(start))
    desktop.open(start)
    for key in command.keys.split():
        with desktop.page.expect_file_chooser() if expected.request == "open" else nullcontext():
            state = desktop.press(browser_key(key))
        assert (state["link"], state["sheet"]) == (link.write(expected), expected.sheet)
        if expected.request in ("copy", "save"):
            desktop.settle("/copied|downloads/.test(s.spoken)")
        desktop.open(start)


def test_digits_and_the_keypad(desktop):
    assert desktop.press(*"123546879")["link"] == "moves=a3b3c3b2a2c2b1a1c1"
    desktop.press("r")
    keyboard = desktop.page.context.new_cdp_session(desktop.page)
    for kind in "keyDown", "keyUp":  # Playwright's own keypad has Num Lock off.
        event = {"key": "7", "code": "Numpad7", "windowsVirtualKeyCode": 103, "text": "7"}
        keyboard.send("Input.dispatchKeyEvent", {"type": kind, "isKeypad": True, **event})
    assert desktop.settle()["link"] == "moves=a3"


def test_browser_shortcuts_stay_the_browsers(desktop):
    before = desktop.open(PAPER)
    assert desktop.press("Control+c", "Control+r", "Meta+p", "Alt+m", "Control+1") == before
    assert desktop.page.evaluate(
        "dispatchEvent(new KeyboardEvent('keydown', {key: 'r', ctrlKey: true, cancelable: true}))"
    )


@pytest.mark.parametrize("hidden", ["on-policy", "uniform"])
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("policy", ["minimax", "q-learner@1000"])
def test_numbers_equal_the_desktops(desktop, policy, method, hidden):
    explainer = Explainer(policy, "random", hidden, gamma=0.9)
    settings = f"policy={policy.replace('@', '-')}_opponent=random_hidden={hidden}_gamma=0p9"
    for board in "....O.X.X", "XO.......":
        state = desktop.open(f"board={board}_method={method}_{settings}")
        expected = explainer.explain(board, method).for_move().values
        assert state["values"] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("size", [(800, 600), (1101, 703), (390, 844), (844, 390), (360, 640)])
@pytest.mark.parametrize(("device", "density", "ratio"), [("desktop", 1, 1), ("phone", 3, 2)])
def test_it_follows_the_window_in_the_right_colours(request, device, density, ratio, size):
    tab = request.getfixturevalue(device)
    tab.page.set_viewport_size({"width": size[0], "height": size[1]})
    state = (tab.tap if device == "phone" else tab.click)("cell 6", "cell 4", "cell 8")
    assert state["link"] == PAPER
    pixels = tab.page.evaluate("[canvas.width, canvas.height]")
    assert pixels == [side * ratio for side in size]
    x, y, width, height = (side * density / ratio for side in state["targets"]["cell 6"])
    picture = screenshot(tab)
    assert picture.get_at((int(x + width / 8), int(y + height / 2)))[:3] == (0x0C, 0x74, 0x75)
    assert picture.get_at((1, picture.height - 1))[:3] == (0x3A, 0x2B, 0x3B)


def test_a_dense_screen_gets_the_canvas_pixel_for_pixel(browser, site):
    with browser.new_context(
        viewport={"width": 801, "height": 451}, device_scale_factor=2
    ) as dense:
        tab = Visit(dense, site, f"#{PAPER}")
        tab.settle()
        shown = screenshot(tab)
        drawn = bytes(
            tab.page.evaluate("[...canvas.getContext('2d').getImageData(0, 450, 1602, 1).data]")
        )
    assert pygame.image.tobytes(shown.subsurface(0, 450, 1602, 1), "RGBA") == drawn
    assert len(set(drawn)) > 20


def test_a_link_goes_round(desktop, phone):
    state = desktop.press(*"759guyb7")
    assert desktop.page.url == f"{SITE}#{state['link']}"
    desktop.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    desktop.press("c")
    desktop.settle("s.spoken.includes('Link copied')")
    copied = desktop.page.evaluate("navigator.clipboard.readText()")
    assert copied == desktop.page.url
    assert phone.open(copied.partition("#")[2])["spoken"] == state["spoken"]


def test_a_refused_copy_is_reported(desktop):
    desktop.page.evaluate("void (navigator.clipboard.writeText = () => Promise.reject())")
    desktop.press("c")
    assert "address bar" in desktop.settle("s.spoken.includes('would not copy')")["spoken"]
    desktop.page.evaluate("delete navigator.clipboard.writeText")


def test_screen_readers_get_the_sentence_as_text(desktop):
    desktop.open(PAPER)
    live = desktop.page.locator("[aria-live]")
    assert Explainer().explain("....O.X.X").sentence() in live.text_content()
    desktop.open("moves=<b")
    assert "<b" in live.text_content() and live.locator("*").count() == 0


@pytest.mark.parametrize(
    ("taps", "said"),
    [
        (["more", "blindfold", "cell 6", "cell 8"], "Blind to a1 and c1"),
        (["more", "blindfold", "hide"], "sees 0 of 9"),
        (["more", "blindfold", "done"], "worth to O"),
        (["more", "pairs"], "0.28 more"),
        (["more", "moves", "more", "select"], "How does a3 sway"),
        (["more", "overall"], "matter to Minimax overall"),
        (["back"], "X to move"),
        (["move 2", "cell 0"], "The X on a3"),
        (["reset", "back"], "the X on c1"),
        (["policy", "more", "less"], "10,000 games"),
        (["policy", "policy", "more", "mistake", "next mistake"], "Mistake 2 of"),
        (["more", "gamma", "loss", "close"], "loss 0, times 0.9"),
    ],
)
def test_features_by_touch(phone, taps, said):
    phone.open(PAPER)
    assert said in phone.tap(*taps)["spoken"]


def test_help_by_touch(phone):
    assert phone.tap("more", "help")["sheet"] == "help"
    assert phone.tap("close")["sheet"] == ""


def test_tapping_a_bar_lights_its_cell(phone):
    x, y, width, height = phone.open(PAPER)["targets"]["cell 1"]
    corner = [int(side * 1.5) for side in (x, y, width, height)]
    before = pygame.transform.average_color(screenshot(phone), corner)
    phone.tap("bar 1")
    assert pygame.transform.average_color(screenshot(phone), corner)[0] > before[0]


def test_a_long_press_selects(phone):
    finger, (x, y) = phone.page.context.new_cdp_session(phone.page), phone.centre("cell 4")
    finger.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}
    )
    phone.settle("s.link == 'cell=b2'")
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert phone.settle()["link"] == "cell=b2"


def test_auto_reply_by_touch(phone):
    phone.open("moves=a1b2")
    phone.tap("more", "auto", "cell 8")
    phone.settle("s.link == 'moves=a1b2c1b1_auto=on'")
    assert "the X on c1" in phone.tap("back")["spoken"]


def test_the_tour_by_touch(phone):
    phone.tap("cell 0", "tour")
    for step, cell in zip(STEPS, ["cell 6", "", "cell 6", "cell 8", "", "", "", ""], strict=True):
        assert step.tell(step.action(step.start)) in phone.tap(cell or "step")["spoken"]
        state = phone.tap("next")
    assert state["link"] == "moves=a3"


def test_saving_is_a_download(phone):
    phone.open(PAPER)
    with phone.page.expect_download() as download:
        phone.tap("more", "save")
    assert download.value.suggested_filename == "sverl-tac-toe.png"
    picture = pygame.image.load(io.BytesIO(Path(download.value.path()).read_bytes()))
    assert picture.get_at((130, 740))[:3] == (0x0C, 0x74, 0x75)


def test_picking_a_file_by_touch(phone, flawed_file):
    phone.open(PAPER)
    with phone.page.expect_file_chooser() as chooser:
        phone.tap("more", "load")
    utf16 = flawed_file.read_text().encode("utf-16")
    chooser.value.set_files({"name": "Glück.JSON", "mimeType": "text/plain", "buffer": utf16})
    state = phone.settle("s.spoken.includes('Loaded Glück.JSON')")
    assert state["values"] == pytest.approx(Explainer(flawed_file).explain("....O.X.X").values)


@pytest.mark.parametrize("text", [*monkey.BAD_FILES, " " * 20_000_001], ids=len)
def test_dropping_a_bad_file_changes_nothing(desktop, text):
    before = desktop.open(PAPER)
    desktop.drop("bad.json", text)
    after = desktop.settle("s.spoken.includes('Policy file')")
    assert (after["link"], after["values"]) == (before["link"], before["values"])


def test_nothing_is_drawn_while_idle(desktop):
    desktop.open(PAPER)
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


def test_a_tap_leaves_no_hover_behind(phone):
    phone.open("moves=a1b2_view=pairs")
    assert "No pair interacts more than the X on a1" in phone.tap("cell 8")["spoken"]


def test_monkey(phone, request, tmp_path):
    (tmp_path / "small.json").write_text(monkey.SMALL_FILE)
    own = as_policy(tmp_path / "small.json")
    loaded, page, luck = State(own_policy=own, own_opponent=own), phone.page, random.Random(2)
    phone.drop("small.json", monkey.SMALL_FILE)
    state = phone.settle("s.link.includes('own')")
    for _ in range(request.config.option.monkey or 150):
        (kind,) = luck.choices(range(5), [50, 25, 15, 5, 5])
        if kind == 0:
            page.keyboard.press(browser_key(luck.choice(monkey.KEYS)))
        elif kind == 1:
            x, y, width, height = luck.choice(list(state["targets"].values()))
            page.touchscreen.tap((x + width / 2) / 2, (y + height / 2) / 2)
        elif kind == 2:
            page.mouse.click(*(luck.randrange(side) for side in page.viewport_size.values()))
        elif kind == 3:
            page.set_viewport_size({side: luck.randint(50, 900) for side in ("width", "height")})
        else:
            phone.drop("small.json", luck.choice([*monkey.BAD_FILES, monkey.SMALL_FILE]))
        state = phone.settle("!s.spoken.includes('Reading')")
        if "tour=" not in state["link"]:  # A tour's link holds the game that it will give back.
            truths = monkey.acceptable(link.read(state["link"], loaded))
            assert bool(state["values"]) == bool(len(truths))
            assert not state["values"] or abs(truths - state["values"]).max(axis=1).min() < 1e-12
