"""The user's own agents and progress: in files, in links, over a reload, and on a later visit."""

import json
from pathlib import Path

import monkey
import pytest
from pages import python
from website.bundle import ONE_FILE
from website.visit import Visit

from explain import Explainer, as_policy, positions

# Uneven chances, which no link can hold.
SOFT = as_policy(
    {board: list(range(1, 10)) for board in positions()}, numbers="weights,begins=x,by-rows"
)
PAPER = "v=2_moves=a1b2c1_mode=analyse"


def loaded(tab, files):
    tab.drop_together(files)
    return tab.settle("s.spoken.includes('Loaded')")


def true_values(policy):
    return pytest.approx(Explainer(policy, "casual").explain("....O.X.X", "sverl-global").values)


def test_a_reload_keeps_the_file_and_the_game_for_undo(visit):
    tab = visit(f"#{PAPER}")
    tab.settle()
    loaded(tab, {"mine.json": SOFT.to_json()})
    before = tab.press("Escape")
    emptied = tab.press("r")["link"]
    for _ in range(2):
        tab.page.reload()
        assert tab.settle()["link"] == emptied and "policy=own" in emptied
    after = tab.press("Control+z")
    assert after["link"] == before["link"] and "mine.json" in after["spoken"]
    assert after["values"] == true_values(SOFT)


def test_without_storage_it_plays_and_a_reload_waits_for_the_file(visit):
    tab = visit()
    tab.page.add_init_script("""for (const name of ["indexedDB", "localStorage", "caches"]) {
        Object.defineProperty(window, name, { get() { throw new DOMException("No") } });
    }""")
    tab.page.reload()
    tab.open(PAPER)
    loaded(tab, {"mine.json": SOFT.to_json()})
    tab.press("Escape")
    tab.page.reload()
    assert tab.settle()["values"] is None and not tab.complaints
    assert loaded(tab, {"mine.json": SOFT.to_json()})["link"].count("moves=a1b2c1") == 1


def test_a_reload_keeps_an_open_question_and_its_answer(visit):
    tab = visit()
    tab.settle()
    tab.drop("doubt.json", monkey.DOUBTFUL_FILE)
    tab.settle("s.sheet == 'question'")
    before = tab.click("answer weights")
    tab.page.reload()
    assert tab.settle()["spoken"] == before["spoken"]
    while "open file" not in (targets := tab.settle()["targets"]):
        tab.click(next(name for name in targets if name.startswith("answer ")))
    state = tab.click("open file")
    assert state["sheet"] == "" and "policy=own" in state["link"]


def test_what_release_2_0_0_kept_still_opens(visit):
    tab = visit()
    tab.settle()
    memo = {"files": {"policy": [7, None]}, "put_away": ["v=2_moves=a3b2"]}
    tab.page.goto(tab.page.url + "licences.txt")  # So that the game cannot write over it.
    tab.page.evaluate(
        """async ([kept, text, link]) => {
            const open = indexedDB.open("sverl-tac-toe");
            open.onupgradeneeded = () =>
                open.result.createObjectStore("files").createIndex("time", "time");
            await new Promise((done) => (open.onsuccess = done));
            const bytes = new TextEncoder().encode(text);
            const writing = open.result.transaction("files", "readwrite");
            writing.objectStore("files").put({ name: "old.json", bytes, time: Date.now() }, 7);
            await new Promise((done) => (writing.oncomplete = done));
            history.replaceState({ kept }, "", "./#" + link);
        }""",
        [
            json.dumps({"memo": json.dumps(memo), "files": [7]}),
            SOFT.to_json(),
            f"{PAPER}_policy=own",
        ],
    )
    tab.page.reload()
    assert tab.settle()["values"] == true_values(SOFT)
    assert "moves=a3b2" in tab.press("Control+z")["link"]


def test_two_files_dropped_or_picked_together_are_compared(desktop, flawed_file):
    files = {"first.json": flawed_file.read_text(), "second.json": SOFT.to_json()}
    state = loaded(desktop, files)
    assert "view=compare" in state["link"] and "first.json and second.json" in state["spoken"]
    desktop.open("")
    with desktop.page.expect_file_chooser() as chooser:
        desktop.press("f")
    chooser.value.set_files(
        [{"name": name, "mimeType": "", "buffer": text.encode()} for name, text in files.items()]
    )
    assert "view=compare" in desktop.settle("s.spoken.includes('Loaded')")["link"]
    desktop.drop_together({f"{number}.json": "{}" for number in range(12)})
    desktop.settle("s.spoken.includes('Load one, or two')")


def test_an_agent_travels_in_a_link_or_else_in_a_saved_file(desktop, visit, flawed_file):
    desktop.open(PAPER)
    loaded(desktop, {"mine.json": flawed_file.read_text()})
    link = desktop.press("Escape")["link"]
    assert len(link) > 1000 and desktop.page.url.endswith(link)
    colleague = visit(f"#{link}")
    assert colleague.settle()["values"] == true_values(flawed_file)

    loaded(desktop, {"soft.json": SOFT.to_json()})
    link = desktop.press("Escape")["link"]
    with desktop.page.expect_download() as download:
        desktop.click("share", "copy")
    assert colleague.open(link)["values"] is None
    sent = {download.value.suggested_filename: Path(download.value.path()).read_bytes()}
    assert loaded(colleague, sent)["values"] == true_values(SOFT)


def achieved(tab):
    """The words that the running game holds."""
    tab.settle()
    app = "next(each for each in gc.get_objects() if isinstance(each, game.app.App))"
    return python(tab, f"import gc, game.app; ' '.join(sorted({app}.state.achieved))").split()


def test_a_finished_challenge_is_remembered_on_a_later_visit(new_context, site):
    context = new_context()
    tab = Visit(context, f"{site}#v=2_challenge=1")
    assert "Right" in tab.click("naming", "cell 8", "check")["spoken"]
    tab.click("beat")
    for _ in range(60):  # It cannot see c1, so it often lets the bottom row through.
        said = tab.click("cell 8", "cell 6", "cell 7")["spoken"]
        if "You win" in said:
            break
        tab.press("r")
    tab.page.close()
    assert "1" in achieved(Visit(context, site))


def test_tabs_add_to_what_is_remembered_and_hear_of_each_other(new_context, site):
    context = new_context()
    first, second = Visit(context, site), Visit(context, site)
    for tab in first, second:
        tab.settle()
    for tab, words in (first, "1"), (second, "2 later"), (first, "1 4"):
        tab.page.evaluate("json => gameHost.remember(json)", json.dumps(words))
        for each in first, second:
            stored = "localStorage.getItem('sverl-tac-toe')"
            each.page.wait_for_function(f"{stored}?.includes('{words[-1]}')")
    assert sorted(first.page.evaluate(stored).split()) == ["1", "2", "4", "later"]
    assert achieved(second) == ["1", "2", "4", "later"]


def test_share_offers_the_one_file_on_the_site_alone(desktop, new_context, built):
    with desktop.page.expect_download() as download:
        desktop.click("share", "one file")
    assert download.value.suggested_filename == ONE_FILE
    assert Path(download.value.path()).read_bytes() == (built / ONE_FILE).read_bytes()
    from_disk = Visit(new_context(), (built / ONE_FILE).as_uri()).click("share")["targets"]
    assert "copy" in from_disk and not {"embed", "one file"} & set(from_disk)
