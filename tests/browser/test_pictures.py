"""The pictures that stand in for the game while Python loads, and the hand-over to the game."""

import io
import json
import re

import numpy as np
import pytest
from pages import CDN, stand_in_for_cdn
from PIL import Image
from website.exercises import LESSON, exercise_links
from website.pictures import SHAPES
from website.visit import DESKTOP, PHONE, Visit

from game.picture import theme

CORNER = "v=2_moves=a1b2"
BLOCK = "v=2_moves=a1b2c1b1"
UNPICTURED = "v=2_moves=a3b2c3b3"
EXERCISES = exercise_links(LESSON.read_text("utf-8"))
SHARE_THAT_DIFFERS = """async (address) => {
    const { width, height } = canvas, pen = new OffscreenCanvas(width, height).getContext("2d");
    pen.drawImage(await createImageBitmap(await (await fetch(address)).blob()), 0, 0);
    const [drawn, live] = [pen, canvas.getContext("2d")].map(
        (each) => each.getImageData(0, 0, width, height).data);
    let differing = 0;
    for (let at = 0; at < live.length; at++) differing += Math.abs(drawn[at] - live[at]) > 8;
    return differing / live.length;
}"""


@pytest.fixture(scope="module")
def pictures(built):
    """What the page is told of its pictures, with each shape's words and controls as "screens"."""
    page = (built / "index.html").read_text("utf-8")
    found = json.loads(re.search(r"const PICTURES = (.*);", page)[1])
    paths = (built / found["folder"] / f"{shape}.json" for shape in range(len(SHAPES)))
    return found | {"screens": [json.loads(path.read_text())["screens"] for path in paths]}


def shape_of(tab):
    queries = [shape.media for shape in SHAPES]
    return tab.page.evaluate("all => all.findIndex(query => matchMedia(query).matches)", queries)


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])
def test_each_picture_is_the_live_screen(new_context, site, pictures, device):
    context = new_context(device | {"device_scale_factor": 1})
    assert len(set(pictures["links"][:10])) == 10 and set(EXERCISES) <= set(pictures["links"])
    for screen, link in enumerate(pictures["links"]):
        tab = Visit(context, f"{site}#{link}")
        assert tab.settle()["link"] == pictures["screens"][0][screen]["link"]
        for index, shape in enumerate(SHAPES):
            if shape.touch != (device is PHONE):
                continue
            tab.page.evaluate("ratio => { gameHost.ratio = () => ratio }", shape.ratio)
            tab.page.set_viewport_size({"width": shape.width, "height": shape.height})
            live = tab.settle(f"canvas.height == {round(shape.height * shape.ratio)}")
            drawn = pictures["screens"][index][screen]
            assert (drawn["spoken"], drawn["targets"]) == (live["spoken"], live["targets"])
            file = f"{pictures['folder']}/{index}-{screen}.webp"
            assert tab.page.evaluate(SHARE_THAT_DIFFERS, file) < 1e-5, file
        tab.page.close()


WINDOWS = {
    "desktop": [
        (1920, 950),
        (1366, 650),
        (920, 589),
        (919, 600),
        (1400, 588),
        (700, 600),
        (500, 800),
    ],
    "phone": [(320, 568), (360, 640), (390, 664), (430, 740), (667, 375), (768, 1024), (1180, 750)],
}


@pytest.mark.parametrize("device", WINDOWS)
def test_a_window_gets_a_picture_with_its_own_controls(visit, pictures, device):
    tab = visit(device=PHONE if device == "phone" else DESKTOP)
    for width, height in WINDOWS[device]:
        tab.page.set_viewport_size({"width": width, "height": height})
        live = tab.settle(f"canvas.height == {height} * gameHost.ratio()")["targets"]
        drawn = pictures["screens"][shape_of(tab)][0]["targets"]
        # How many of a chart's bars are in sight depends on the window's very height.
        assert all(name.startswith("bar ") for name in drawn.keys() ^ live), (width, height)


class Early(Visit):
    """A visit whose Python is held back until `let_in`."""

    def __init__(self, context, address, pictures, is_slow):
        self.held, self.pictures = [], pictures
        if is_slow:  # Only the opening picture ever arrives.
            context.route(re.compile(r"-[1-9]\.webp"), lambda route: None)
        context.route(f"{CDN}**", stand_in_for_cdn)
        context.route(
            re.compile(r"sverl-runtime-|pythons\.js"), lambda route: self.held.append(route)
        )
        super().__init__(context, address)

    def says(self, words):
        self.page.get_by_role("img", name=words).wait_for()
        assert self.page.evaluate("gameHost.state") is None

    def spot(self, name, screen=0):
        shape = shape_of(self)
        x, y, width, height = self.pictures["screens"][shape][screen]["targets"][name]
        box = self.page.locator("#stage img").bounding_box()
        scale = box["width"] / SHAPES[shape].width / SHAPES[shape].ratio
        return box["x"] + (x + width / 2) * scale, box["y"] + (y + height / 2) * scale

    def pixels(self):
        """Those below the progress bar."""
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"), int)[4:]

    def has_mark(self, cell, screen=0):
        """Whether the middle of an X is in a cell."""
        x, y = map(round, self.spot(cell, screen))
        return (self.pixels()[y - 20 : y, x] == theme.TEXT[:3]).all(axis=1).any()

    def let_in(self):
        while not self.held:
            self.page.wait_for_timeout(20)
        self.held[-1].fallback()
        return self.settle()


@pytest.fixture
def early(new_context, site, light_site, pictures):
    def early(suffix="", device=DESKTOP, light=False, is_slow=False):
        address = (light_site if light else site) + suffix
        return Early(new_context(device), address, pictures, is_slow)

    return early


WATCH = """() => {
    window.links = new Set();
    const show = gameHost.show;
    gameHost.show = (json) => { links.add(JSON.parse(json).link); show(json); };
    window.spokenChanges = 0;
    new MutationObserver(() => spokenChanges++).observe(spoken, { childList: true });
}"""


@pytest.mark.parametrize("light", [False, True], ids=["self-contained", "light"])
def test_a_first_move_is_answered_before_python_and_handed_over_unseen(early, light):
    tab = early(light=light)
    tab.says("Your move")
    tab.page.mouse.click(*tab.spot("cell 6"))
    tab.says("O played b2")
    assert tab.page.text_content("#spoken") == "O on b2. Your move. O played b2, taking the centre."
    tab.page.mouse.move(0, 0)
    tab.page.evaluate(WATCH)
    before = tab.pixels()
    assert tab.let_in()["link"] == CORNER and tab.page.url.endswith(f"#{CORNER}")
    assert tab.page.evaluate("[[...links], spokenChanges]") == [[CORNER], 0]
    tab.page.wait_for_selector("#stage", state="detached")
    assert (abs(tab.pixels() - before) > 8).mean() < 1e-5
    assert tab.press("9")["link"] == BLOCK and not tab.complaints


def test_the_keypad_plays_by_its_shape_and_a_reload_keeps_the_move(early):
    tab = early()
    tab.says("Your move")
    tab.page.keyboard.press("Numpad1")
    tab.says("O played b2")
    tab.page.reload(wait_until="commit")
    tab.says("seeing the X on a1")
    assert tab.page.url.endswith(f"#{CORNER}")


def test_later_presses_wait_for_the_game_in_order(early):
    tab = early()
    tab.page.set_viewport_size({"width": 1111, "height": 777})  # Unlike any picture.
    tab.says("Your move")
    tab.page.keyboard.press("7")
    tab.says("O played b2")
    assert tab.page.is_hidden("#cover-progress") and tab.page.is_visible("#cover-bar")
    tab.page.keyboard.press("u")
    for _ in range(2):  # Again, since nothing seems to happen.
        tab.page.mouse.click(*tab.spot("settings", 7))
    assert "%" in tab.page.inner_text("#cover-progress")
    state = tab.let_in()
    assert (state["link"], state["sheet"]) == (f"{CORNER}_hidden=uniform", "settings")


def test_on_a_slow_line_a_move_is_marked_at_once_and_none_is_played_unseen(early):
    tab = early(is_slow=True)
    tab.says("Your move")
    assert not tab.has_mark("cell 4")
    for cell in 4, 0, 1, 2, 3:
        tab.page.mouse.click(*tab.spot(f"cell {cell}"))
    assert [tab.has_mark(f"cell {cell}") for cell in (4, 0, 1)] == [True, False, False]
    assert re.fullmatch(r"v=2_moves=b2\w\d", tab.let_in()["link"])


def test_one_move_waits_on_the_answer_and_is_marked(early):
    tab = early()
    tab.says("Your move")
    tab.page.keyboard.press("7")
    tab.says("O played b2")
    for key in "9123":
        tab.page.keyboard.press(key)
    assert tab.has_mark("cell 8", 7) and not tab.has_mark("cell 0", 7)
    assert tab.let_in()["link"] == BLOCK


@pytest.mark.parametrize("keys", ["Tab Tab Enter", "Tab Tab Tab Shift+Tab Enter"])
def test_tab_and_enter_play_the_move_that_they_would_in_the_game(early, visit, keys):
    live = visit()
    live.settle()
    move = re.match(r"v=2_moves=\w\d", live.press(*keys.split())["link"])[0]
    tab = early()
    tab.says("Your move")
    for key in keys.split():
        tab.page.keyboard.press(key)
    assert tab.let_in()["link"].startswith(move)


def test_the_picture_is_no_trap_for_tab(early):
    tab = early()
    tab.says("Your move")
    tab.page.evaluate("document.body.append(document.createElement('textarea'))")
    for _ in range(60):
        tab.page.keyboard.press("Tab")
        if tab.page.evaluate("document.activeElement.tagName") == "TEXTAREA":
            return
    pytest.fail("Tab never left the game.")


@pytest.mark.parametrize("light", [False, True], ids=["self-contained", "light"])
def test_an_exercise_has_its_picture_before_python(early, light):
    tab = early(f"#{EXERCISES[0]}", light=light)
    tab.page.wait_for_selector("#stage img")
    said = tab.page.get_attribute("#stage", "aria-label")
    assert len([url for url in tab.requests if "pictures-" in url]) == 2
    assert tab.let_in()["spoken"] == said


def test_a_mouse_that_rested_on_the_picture_clicks_where_it_is(early):
    tab = early()
    tab.says("Your move")
    tab.page.mouse.move(*tab.spot("cell 6"))
    tab.let_in()
    tab.page.mouse.down(), tab.page.mouse.up()
    assert tab.settle()["link"] == CORNER


def test_a_move_after_another_press_waits_too(early):
    tab = early()
    tab.says("Your move")
    for key in "a7":
        tab.page.keyboard.press(key)
    assert tab.let_in()["link"] == "v=2_moves=a1_mode=analyse"


def test_taps_on_a_phone(early):
    tab = early(device=PHONE | {"viewport": {"width": 375, "height": 560}})
    tab.says("Your move")
    tab.page.touchscreen.tap(*tab.spot("cell 6"))
    tab.says("O played b2")
    for name in ["cell 8", "cell 0"]:
        tab.page.touchscreen.tap(*tab.spot(name, 7))
    assert tab.let_in()["link"] == BLOCK


@pytest.mark.parametrize("light", [False, True], ids=["self-contained", "light"])
def test_a_link_to_another_screen_shows_no_picture(early, light):
    tab = early(f"#{UNPICTURED}", light=light)
    tab.page.locator("#cover-lesson").wait_for()
    tab.page.keyboard.press("5")
    assert tab.let_in()["link"] == UNPICTURED
    assert not [url for url in tab.requests if "pictures-" in url]


@pytest.mark.parametrize("light", [False, True], ids=["self-contained", "light"])
@pytest.mark.parametrize("first", ["", f"#{CORNER}"])
def test_a_link_typed_over_the_picture_takes_it_away(early, light, first):
    tab = early(first, light=light)
    tab.says("Your move")
    tab.page.keyboard.press("h")
    tab.page.evaluate("link => { location.hash = link }", UNPICTURED)
    tab.page.wait_for_selector("#stage img", state="detached")
    state = tab.let_in()
    assert (state["link"], state["sheet"]) == (UNPICTURED, "") and not tab.complaints


def test_without_its_pictures_the_game_still_starts(light):
    tab = light(routes={"**/pictures-*/*": lambda route: route.fulfill(status=404)})
    assert "O played" in tab.check()
