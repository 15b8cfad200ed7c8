"""The game in an iframe: of the same origin, of another site as on itch.io, and sandboxed."""

import re

import pytest
from pages import CDN, Host, expect_failure, finger, open_lesson, stand_in_for_cdn
from website.folders import ROOT, write
from website.hosting import Handler, hosted
from website.visit import DESKTOP, PHONE, launch_options

LINK = "v=2_moves=a1b2"
SANDBOXES = {
    "same origin": "",
    "cross origin": "",
    "sandboxed": 'sandbox="allow-scripts allow-same-origin"',
    "sandboxed, no origin": 'sandbox="allow-scripts"',
}


@pytest.fixture(scope="module")
def embed(browser, built, site):
    """Opens a lesson that has the game in a frame of some kind."""
    folder = built.parents[1]

    def embed(kind, device):
        home = site.split("some%20")[0]
        address = home if kind == "same origin" else home.replace("127.0.0.1", "localhost")
        frame = (
            f'<iframe src="{site}" width="100%" height="600" style="border: 0" {SANDBOXES[kind]}>'
        )
        with browser.new_context(**device) as context:
            tab = open_lesson(context, folder, address, frame + "</iframe>")
            tab.kind = kind
            tab.settle()
            yield tab
            assert not tab.complaints

    return embed


@pytest.fixture(scope="module", params=SANDBOXES)
def framed(request, embed):
    yield from embed(request.param, DESKTOP)


@pytest.fixture
def tab(framed):
    framed.page.evaluate("keys.length = 0; before.focus(); scrollTo(0, 0)")
    framed.open(LINK)
    return framed


def pasted(tab):
    tab.page.fill("#after", "")
    tab.page.press("#after", "Control+v")
    return tab.page.input_value("#after")


def test_keys_are_the_games_after_a_click_and_not_before(tab):
    assert tab.press("9")["link"] == LINK
    assert tab.click("cell 8")["link"] == f"{LINK}c1b1"
    assert tab.press("r")["link"] == ""
    assert tab.page.evaluate("keys") == ["9"]


@pytest.mark.parametrize(("key", "field"), [("Tab", "after"), ("Shift+Tab", "before")])
def test_tab_goes_through_the_game_and_out(tab, key, field):
    tab.click("reset")
    for _ in range(80):
        tab.press(key)
        if focused := tab.page.evaluate("document.activeElement.id"):
            break
    assert focused == field


def test_the_wheel_scrolls_the_lesson_except_over_what_scrolls_in_the_game(tab):
    tab.page.mouse.move(*tab.centre("cell 4"))
    tab.page.mouse.wheel(0, 40)
    tab.page.wait_for_function("scrollY == 40")
    tab.click("reset")
    x, y, width, height = tab.open("v=2_policy=q-learner_view=agent")["scrolls"]
    before = tab.settle()["targets"]
    tab.page.mouse.move(x + width / 2, y + height / 2)
    tab.page.wait_for_timeout(600)  # Or the browser would carry on with the last scroll.
    tab.page.mouse.wheel(0, 100)
    assert tab.settle()["targets"] != before and tab.page.evaluate("scrollY") == 40


def test_copy_link_gives_the_link(tab, site):
    tab.click("share", "copy")
    tab.settle("s.spoken.includes('Link copied')")
    assert pasted(tab) == f"{site}#{LINK}"


def test_save_gives_the_picture_or_the_truth(tab):
    tab.click("share")
    if SANDBOXES[tab.kind]:
        tab.click("save")
        assert "Sent" not in tab.settle("s.spoken.includes('may block downloads')")["spoken"]
        tab.game.wait_for_function("document.querySelector('#offer img').naturalWidth > 1000")
        tab.game.click("#offer-close")
    else:
        with tab.page.expect_download() as download:
            tab.click("save")
        assert download.value.path().read_bytes().startswith(b"\x89PNG")
        tab.settle("s.spoken.includes('Sent sverl-tac-toe.png')")


def test_a_file_can_be_picked(tab, flawed_file):
    tab.click("reset")
    with tab.page.expect_file_chooser() as chooser:
        tab.press("f")
    chooser.value.set_files(flawed_file)
    tab.settle("s.spoken.includes('Loaded flawed.json')")


@pytest.fixture(params=["same origin", "sandboxed, no origin"])
def touched(request, embed):
    yield from embed(request.param, PHONE)


def test_a_swipe_over_the_board_scrolls_the_lesson_and_a_tap_plays(touched):
    touch, (x, y) = finger(touched), touched.centre("cell 7")
    targets = touched.settle()["targets"]
    touch("touchStart", (x, y))
    for step in range(1, 6):
        touch("touchMove", (x, y - 12 * step))
    touched.page.wait_for_timeout(300)  # A finger at rest flings nothing.
    touch("touchEnd")
    touched.page.wait_for_function("scrollY > 20")
    state = touched.settle()
    assert "moves" not in state["link"] and state["targets"] == targets
    touched.page.wait_for_timeout(400)
    assert touched.tap("cell 6")["link"] == LINK


def test_the_embed_snippet_is_the_manuals_and_opens_the_same_screen(
    visit, new_context, site, tmp_path
):
    sender = visit(f"#{LINK}")
    sender.page.context.grant_permissions(["clipboard-read"])
    sender.click("share", "embed")
    sender.settle("s.spoken.includes('copied')")
    snippet = sender.page.evaluate("navigator.clipboard.readText()")
    manual = re.search(r"<iframe .*</iframe>", (ROOT / "docs/web.md").read_text("utf-8"))[0]
    assert snippet == re.sub(r'src="[^"]*"', f'src="{site}#{LINK}"', manual)
    with hosted(tmp_path, handler=Host) as address:
        assert open_lesson(new_context(), tmp_path, address, snippet).settle()["link"] == LINK


def test_a_sandbox_that_cannot_download_the_game_says_why(new_context, built, tmp_path):
    with hosted(built, handler=Handler) as game, hosted(tmp_path) as address:
        frame = f'<iframe src="{game}" sandbox="allow-scripts"></iframe>'
        expect_failure(open_lesson(new_context(), tmp_path, address, frame), "allow-same-origin")


def test_reloading_the_lesson_keeps_each_frames_own_game(playwright, site, tmp_path, flawed_file):
    def frames(second):
        sources = (f"{site}#{LINK}", f"{site}#{second}")
        return "".join(f'<iframe src="{src}" width="450" height="600"></iframe>' for src in sources)

    def links():
        found = []
        for frame in tab.page.frames[1:]:
            frame.wait_for_function("window.gameHost?.state && cover.hidden")
            found.append(frame.evaluate("gameHost.state.link"))
        return found

    # A profile that allows storage to the frames of other sites, as a private one does not.
    write(tmp_path, {"profile/Default/Preferences": b'{"profile": {"cookie_controls_mode": 0}}'})
    launch = playwright.chromium.launch_persistent_context
    with launch(tmp_path / "profile", **launch_options()) as context, hosted(tmp_path) as address:
        address = address.replace("127.0.0.1", "localhost")
        tab = open_lesson(context, tmp_path, address, frames(LINK))
        tab.click("cell 8")
        tab.drop("mine.json", flawed_file.read_text())
        mine = tab.settle("s.spoken.includes('Loaded')")["link"]
        for _ in range(2):
            tab.page.reload()
            assert links() == [LINK, mine] and "policy=own" in mine
        # The teacher changes the second frame's address.
        (tmp_path / "lesson.html").write_text(frames("v=2_moves=b2a1"))
        tab.page.reload()
        assert links() == [LINK, "v=2_moves=b2a1"]


def test_the_light_site_leaves_the_keys_to_the_lesson(new_context, light_site, tmp_path):
    context = new_context()
    context.route(f"{CDN}**", stand_in_for_cdn)
    with hosted(tmp_path) as address:
        frame = f'<iframe src="{light_site}" width="100%" height="600"></iframe>'
        tab = open_lesson(context, tmp_path, address, frame)
        tab.click("cell 6")
        tab.page.click("#before")
        tab.page.mouse.move(*tab.centre("cell 4"), steps=3)
        assert tab.press("3")["link"] == LINK and tab.page.input_value("#before") == "3"
        assert tab.click("cell 8")["link"] == f"{LINK}c1b1" and tab.press("r")["link"] == ""
