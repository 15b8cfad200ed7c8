"""The page behind the canvas, as screen readers, voice control and the keyboard find it."""

import re

import monkey
import pytest
from pages import finger, open_lesson
from playwright.sync_api import expect
from website.bundle import ONE_FILE
from website.folders import ROOT
from website.hosting import hosted
from website.visit import DESKTOP, PHONE, Visit

BLOCK = "v=2_moves=a1b2c1b1"
AXE = ROOT / "node_modules/axe-core/axe.min.js"
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
SCREENS = [
    *[(BLOCK, keys) for keys in ("", "b 7", "b 7 7", "i", "d", "m m", "v", "e", "h", "c")],
    *[(f"v=2_{link}", "") for link in ("guess=on", "policy=own", "moves=a3b2b3c3a2a1", "zz")],
    *[(f"v=2_policy=q-learner-1000_view={view}", "") for view in ("agent", "compare")],
    *[(f"v=2_view={view}", "") for view in ("difference", "overall-difference")],
    *[(f"v=2_tour={step}", key) for step, key in ((1, ""), (3, "7"), (8, "i"))],
    *[("v=2_puzzle=10", keys) for keys in ("", "3 9 Enter", "3 9 Enter i")],
    *[(f"v=2_challenge=7{more}", "") for more in ("", "_hint=example", "_hint=on")],
    ("v=2_policy=random", "w"),
]


def violations(tab, rules=RULES):
    assert AXE.exists(), "Install axe-core: see docs/development.md."
    if not tab.game.evaluate("Boolean(window.axe)"):
        tab.game.evaluate(AXE.read_text("utf-8"))
    options = {"runOnly": rules, "resultTypes": ["violations"]}
    found = tab.game.evaluate("options => axe.run(options)", options)
    assert found["passes"]
    return [(rule["id"], node["html"]) for rule in found["violations"] for node in rule["nodes"]]


def control(tab, name, role="button"):
    """The control whose name starts so."""
    return tab.game.get_by_role(role, name=re.compile(f"^{re.escape(name)}"))


def press(tab, *names, role="button"):
    """A click with no pointer, as screen readers and voice control send."""
    for name in names:
        control(tab, name, role).first.evaluate("button => button.click()")
        tab.settle()


def focused(tab):
    """The text of the element that has the focus, or else its label."""
    tab.settle()
    return tab.game.evaluate(
        "document.activeElement.ariaLabel ?? document.activeElement.textContent"
    )


def heard(tab):
    return tab.game.locator("[aria-live]").text_content()


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_axe_finds_nothing_on_any_tab_dialog_or_activity(request, device):
    tab = request.getfixturevalue(device)
    for link, keys in SCREENS:
        tab.open(link), tab.press(*keys.split())
        assert violations(tab) == [], (link, keys)
    tab.open("")
    way_in = ["Menu"] if device == "phone" else []
    for names in filter(None, (way_in, [*way_in, "Challenge"], [*way_in, "Share"])):
        press(tab, *names)
        assert tab.settle()["sheet"] == names[-1].lower() and violations(tab) == []
        press(tab, "Close")
    tab.drop("doubt.json", monkey.DOUBTFUL_FILE)
    while "open file" not in (targets := tab.settle("s.sheet == 'question'")["targets"]):
        assert violations(tab) == []
        tab.click(next(name for name in targets if name.startswith("answer ")))
        tab.page.wait_for_timeout(400)  # Slower than a double click.
    assert violations(tab) == []
    press(tab, "Cancel")


def test_axe_would_notice_a_button_with_no_name(visit):
    tab = visit()
    tab.settle()
    control(tab, "a1").evaluate("button => button.replaceChildren()")
    assert [rule for rule, _ in violations(tab)] == ["button-name"]


@pytest.mark.parametrize("link", ["", "#v=2_moves=a3b2c3b3"], ids=["picture", "progress"])
def test_axe_finds_nothing_while_the_game_loads(new_context, site, link):
    context = new_context()
    context.route(re.compile("sverl-runtime-"), lambda route: None)
    tab = Visit(context, site + link)
    tab.page.wait_for_selector("#cover-lesson" if link else "#stage img")
    assert violations(tab, RULES[:-1]) == []


@pytest.mark.parametrize("page", ["exercises.html", "answers.html"])
def test_axe_finds_nothing_on_the_pages_for_a_class(visit, page):
    tab = visit(page)
    tab.page.wait_for_load_state()
    assert violations(tab, RULES[:-1]) == []


@pytest.fixture(params=["self-contained", "phone", "light", "frame", "one file"])
def anywhere(request, visit, light, new_context, site, built, tmp_path):
    if request.param == "frame":
        frame = f'<iframe src="{site}" sandbox="allow-scripts" width="1000" height="660"></iframe>'
        with hosted(tmp_path) as address:
            tab = open_lesson(new_context(), tmp_path, address, frame)
    elif request.param == "one file":
        tab = Visit(new_context(), (built / ONE_FILE).as_uri())
    else:
        tab = (
            light()
            if request.param == "light"
            else visit(device=PHONE if request.param == "phone" else DESKTOP)
        )
    tab.settle()
    yield tab
    assert not tab.complaints


def test_a_game_and_a_puzzle_by_roles_and_names_alone(anywhere):
    tab, title = anywhere, anywhere.game.get_by_role("heading", level=1)
    press(tab, "a1, empty", "c1, empty")
    assert heard(tab) == "O on b1. Your move. O played b1, blocking the bottom row."
    assert focused(tab).startswith("c1, X") and violations(tab) == []
    expect(control(tab, "a1")).to_have_accessible_name("a1, X, seeing it adds 0.26")
    row = tab.game.get_by_role("tabpanel").get_by_role("row", name="X on a1")
    expect(row.get_by_role("cell")).to_have_text("+0.26")
    press(tab, "a3, empty")
    assert title.text_content() == "Minimax wins" and "Minimax wins." in heard(tab)

    tab.open("v=2_puzzle=1")
    expect(control(tab, "Hide")).to_be_disabled()
    press(tab, "a1, X", "Hide a1")
    assert heard(tab).startswith("3 of 3 stars")
    expect(tab.game.get_by_role("heading", name="3 of 3 stars")).to_be_visible()
    control(tab, "Next").press("Enter")
    expect(title).to_have_text("Puzzle 2 of 12")
    control(tab, "Leave").click()  # With the mouse, on the element.
    expect(tab.game.get_by_role("tab", selected=True)).to_have_text("Why")


def test_tabs_and_choices_have_a_state(desktop):
    press(desktop, "Pairs", role="tab")
    press(desktop, "Random")
    assert desktop.game.get_by_role("tab", selected=True).all_text_contents() == ["Pairs"]
    policies = desktop.game.get_by_role("group", name="Policy")
    assert policies.get_by_role("button", pressed=True).all_text_contents() == ["Random"]
    control(desktop, "Pairs", "tab").press("ArrowRight")
    assert focused(desktop) == "Agent" and "view=agent" in desktop.press("Space")["link"]


def test_each_element_lies_on_its_picture(phone):
    targets = phone.open(BLOCK)["targets"]
    for name, text in ("cell 6", "a1"), ("menu", "Menu"), ("back", "Step back"):
        box = control(phone, text).bounding_box()
        assert [2 * side for side in box.values()] == pytest.approx(targets[name], abs=1)


def test_elements_keep_their_identity(desktop):
    every = "[...document.querySelectorAll('main h1, [role=tab], [aria-label=Board] button')]"
    desktop.page.evaluate(f"window.before = {every}")
    desktop.press("7"), desktop.press("b", "p", "e"), desktop.press("Escape")
    assert desktop.page.evaluate(f"{every}.map((each, at) => each === before[at])") == [True] * 14


@pytest.mark.parametrize(
    "way", ["mouse", "finger", "Enter", "Space", "no pointer", "imitated mouse"]
)
def test_every_way_of_pressing_presses_once(phone, way):
    phone.open(f"{BLOCK}_view=blindfold")
    cell = control(phone, "a1")
    if way == "imitated mouse":
        for kind in "pointerdown", "mousedown", "pointerup", "mouseup", "click":
            cell.dispatch_event(kind, {"detail": 1})
    else:
        ways = {"mouse": cell.click, "finger": cell.tap, "no pointer": lambda: press(phone, "a1")}
        ways.get(way, lambda: cell.press(way))()
    phone.page.wait_for_timeout(400)
    assert re.findall("hide=([a-c1-3]+)", phone.settle()["link"]) == ["a1"]


def test_the_browsers_focus_and_the_games_are_one(desktop):
    desktop.click("reset")
    assert focused(desktop) == "Your move"
    assert desktop.press("Tab", "Tab")["focus"] == "cell 1" and focused(desktop).startswith("b3")
    control(desktop, "Help").focus()
    assert desktop.settle()["focus"] == "help" and desktop.settle()["link"] == ""
    assert desktop.click("why")["focus"] == "" and focused(desktop) == "Your move"
    assert "moves=" in desktop.press("Space")["link"]


def test_a_dialog_holds_the_focus_and_gives_it_back(desktop):
    control(desktop, "Share").press("Enter")
    expect(desktop.page.get_by_role("dialog", name="Share").get_by_role("heading")).to_be_focused()
    names = desktop.page.get_by_role("button").all_text_contents()
    assert names[0] == "Close" and not control(desktop, "a1").count()
    for key, expected in ("Shift+Tab", [*names[::-1], names[-1]]), ("Tab", [*names, names[0]]):
        assert [(desktop.press(key), focused(desktop))[1] for _ in expected] == expected
    desktop.press("Enter")
    expect(control(desktop, "Share")).to_be_focused()


def test_the_focus_moves_on_when_its_control_goes(desktop):
    desktop.open(f"{BLOCK}_view=blindfold")
    control(desktop, "Hide all").press("Enter")
    expect(desktop.page.get_by_role("tabpanel")).to_be_focused()
    desktop.press("Tab")
    assert focused(desktop) == "Show all"


def test_what_is_reached_comes_into_sight(phone):
    assert "settings" not in phone.open(BLOCK)["targets"]
    control(phone, "Settings").evaluate("button => button.focus({ preventScroll: true })")
    assert phone.settle()["targets"]["settings"][3] == 88
    expect(control(phone, "Settings")).to_be_in_viewport(ratio=1)
    phone.page.get_by_role("heading", level=1).evaluate("title => title.scrollIntoView()")
    assert "settings" not in phone.settle("s.targets['cell 0']")["targets"]


def test_a_swipe_outlives_the_element_under_the_finger(phone):
    phone.open(BLOCK)
    touch, (x, y) = finger(phone), phone.centre("try blindfold")
    touch("touchStart", (x, y))
    touch("touchMove", (x, y - 20))
    assert "try blindfold" not in phone.press("i")["targets"]
    before = phone.settle()["targets"]["cell 8"]
    touch("touchMove", (x, y - 50))
    touch("touchEnd")
    assert phone.settle()["targets"]["cell 8"] != before


def test_the_users_text_stays_text(desktop, flawed_file):
    desktop.drop("<img src=x>.json", flawed_file.read_text())
    desktop.settle("s.spoken.includes('Loaded')")
    assert control(desktop, "<img src=x>").count() and "<img src=x>" in heard(desktop)
    assert not desktop.page.locator("main img").count()


@pytest.mark.parametrize(("motion", "fades"), [("reduce", False), ("no-preference", True)])
def test_colours_fade_unless_the_user_asks_for_less_motion(desktop, motion, fades):
    desktop.page.emulate_media(reduced_motion=motion)
    x, y, _, height = desktop.open("v=2_moves=a1b2c1_mode=analyse")["targets"]["cell 6"]
    desktop.page.wait_for_timeout(300)
    desktop.page.evaluate(
        """([x, y]) => {
            window.colours = new Set();
            const pen = canvas.getContext("2d");
            gameHost.onFrame = () => colours.add(pen.getImageData(x, y, 1, 1).data.join());
        }""",
        [x + 20, y + height // 2],
    )
    desktop.press("r")
    desktop.page.wait_for_timeout(300)
    assert (desktop.page.evaluate("gameHost.onFrame = null, colours.size") > 2) == fades
