"""How the self-contained site arrives: on good and bad servers, offline, and as releases change."""

import contextlib
import gzip
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pages import Host, expect_failure, python
from website.command import RUNTIME, build, check
from website.hosting import hosted
from website.light import PROGRAM, ROOT, read, write
from website.visit import Visit

KEPT = "navigator.serviceWorker.ready.then(({active}) => active.state == 'activated')"


@pytest.fixture
def serve(built):
    with contextlib.ExitStack() as stack:
        yield lambda handler=Host, folder=built: stack.enter_context(hosted(folder, 0, handler))


def sent_sizes(folder):
    """Of what a visitor needs before playing, as a host that gzips sends it."""
    paths = [folder / "index.html", folder / "favicon.png", *folder.glob("sverl-*")]
    return {path.name: len(gzip.compress(path.read_bytes(), 6)) for path in paths}


def test_it_starts_by_itself_and_asks_no_other_host(visit, site, built):
    tab = visit("#moves=a1b2")
    assert "moves=a1b2" in tab.settle()["link"]
    assert "moves=a1b2c1" in tab.press("9")["link"]  # With no click first.
    assert tab.page.title() == "SVERL Tac Toe"
    assert "Shapley" in tab.page.get_attribute("meta[name=description]", "content")
    assert all(url.startswith((site, "blob:", "data:")) for url in tab.requests)
    assert sum(sent_sizes(built).values()) < 7.5e6


def test_progress_is_a_true_share_and_an_early_reload_keeps_the_link(new_context, serve, built):
    released = threading.Event()

    class HoldsThePackages(Host):
        def do_GET(self):
            if "-packages-" in self.path:
                released.wait(120)
            super().do_GET()

    tab = Visit(new_context(), serve(HoldsThePackages) + "#moves=a1b2")
    sizes = sent_sizes(built)
    held = sum(size for name, size in sizes.items() if "-packages-" in name) / sum(sizes.values())
    try:
        share = "document.querySelector('progress')?.value"
        tab.page.wait_for_function(f"Math.abs({share} - {1 - held}) < 0.005")
        shown = tab.page.inner_text("#cover")
        assert int(re.search(r"(\d+)%", shown)[1]) == pytest.approx(100 - 100 * held, abs=2)
        assert "Seeing that cell helps" in shown and "Seeing that cell misleads" in shown
        tab.page.locator("#cover-message", has_text="Nothing has arrived").wait_for()
        tab.page.reload(wait_until="commit")
    finally:
        released.set()
    assert "moves=a1b2" in tab.settle()["link"]


def test_it_plays_when_the_server_knows_no_file_types(new_context, serve):
    class Ignorant(Host):
        def guess_type(self, path):
            return "text/html" if str(path).endswith(".html") else "application/octet-stream"

    assert "O played" in Visit(new_context(), serve(Ignorant)).check()


def test_from_the_disk_it_says_how_to_serve_it(new_context, built, tmp_path):
    build(tmp_path / "light")
    for folder in built, tmp_path / "light":
        tab = Visit(new_context(), (folder / "index.html").as_uri())
        assert expect_failure(tab, "python3 -m http.server") == ""


FAULTS = {
    "missing": ("would not send", lambda host, data: host.send_error(404)),
    "no answer": ("cut off", lambda host, data: None),
    "cut": ("cut off", lambda host, data: host.reply(data[:9000], "application/wasm", len(data))),
    "short": ("cut off", lambda host, data: host.reply(data[:9000], "application/wasm")),
    "sign-in": ("sign-in page", lambda host, data: host.reply(b"<h1>Sign in</h1>")),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("part", ["interpreter", "game"])
def test_a_failed_download_gets_plain_words_and_reload_mends_it(new_context, serve, part, fault):
    words, answer = FAULTS[fault]

    class Faulty(Host):
        mended = False

        def do_GET(self):
            if self.mended or f"-{part}-" not in self.path:
                return super().do_GET()
            return answer(self, Path(self.translate_path(self.path)).read_bytes())

    tab = Visit(new_context(), serve(Faulty) + "#moves=b2")
    assert re.fullmatch(rf"sverl-{part}-\w+\.\w+(: HTTP 404)?", expect_failure(tab, words))
    if fault == "sign-in":  # The browser has been told to keep that page for ten minutes.
        Faulty.mended = True
        with tab.page.expect_navigation():
            tab.page.click("#reload")
        assert "moves=b2" in tab.settle()["link"]


def test_a_browser_that_cannot_compile_python_is_told_so(new_context, site):
    context = new_context()
    context.add_init_script(
        "WebAssembly.compileStreaming = () => WebAssembly.compile(new Int8Array())"
    )
    expect_failure(Visit(context, site), "This browser cannot run")


def test_a_crash_is_explained_and_reload_keeps_the_position(visit):
    tab = visit("#moves=a1b2")
    tab.settle()
    python(tab, "import game.app; game.app.App.frame = lambda app: float('φ = −0.5')")
    detail = expect_failure(tab, "the game stopped")
    assert "game/app.py" in detail and "ValueError" in detail and "φ = −0.5" in detail
    with tab.page.expect_navigation():
        tab.page.press("#reload", "Enter")
    assert "moves=a1b2" in tab.settle()["link"]


def test_the_check_command_plays_a_move_or_fails(built, tmp_path, capsys):
    """In a thread, since Playwright is already running in this one."""
    shutil.copytree(built, tmp_path / "broken", ignore=shutil.ignore_patterns("sverl-game-*"))
    with ThreadPoolExecutor(1) as thread:
        thread.submit(check, built).result()
        assert "O played" in capsys.readouterr().out
        with pytest.raises(ValueError, match=r"(?s)did not play.*HTTP 404"):
            thread.submit(check, tmp_path / "broken").result()


def test_after_one_visit_it_needs_no_server(new_context, built, flawed_file):
    context = new_context()
    with hosted(built, handler=Host) as address:
        tab = Visit(context, address)
        tab.settle()
        wait_until_kept(tab)
        session = context.new_cdp_session(tab.page)
        assert session.send("Page.getAppManifest")["errors"] == []
        errors = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {error["errorId"] for error in errors} <= {"in-incognito"}
        session.send("Network.clearBrowserCache")
        tab.page.close()
    tab = Visit(context, address + "index.html?from=home#v=2")
    assert "O played" in tab.check()
    tab.drop("agent.json", flawed_file.read_text())
    tab.settle("s.spoken.includes('Loaded')")


def wait_until_kept(tab):
    """Until this tab's release is the only one that the browser keeps, and is in charge."""
    is_kept = f"""async () => {{
        const names = await caches.keys();
        const release = document.querySelector("[name=archive]").content;
        return names.length == 1 && names[0].endsWith(release) && await {KEPT};
    }}"""
    for _ in range(600):
        if tab.page.evaluate(is_kept):
            return
        tab.page.wait_for_timeout(100)
    pytest.fail("The release was never kept.")


@pytest.fixture(scope="module")
def next_release(tmp_path_factory):
    root = tmp_path_factory.mktemp("next")
    for name in PROGRAM:
        write(root, read(ROOT, name))
    (root / "main.py").write_text((ROOT / "main.py").read_text() + "\nIS_NEXT = True\n")
    build(root / "web", RUNTIME, root)
    return root / "web"


def test_a_new_release_reaches_a_returning_visitor_whole(new_context, serve, built, next_release):
    class Changing(Host):
        folder, withheld = built, "nothing"

        def do_GET(self):
            self.directory = str(self.folder)
            return None if self.withheld in self.path else super().do_GET()

    def is_next():
        tab = Visit(context, address)
        tab.settle()
        wait_until_kept(tab)
        found = python(tab, "import main; hasattr(main, 'IS_NEXT')")
        context.new_cdp_session(tab.page).send("Network.clearBrowserCache")
        tab.page.close()
        return found

    context, address = new_context(), serve(Changing)
    assert not is_next()
    Changing.folder, Changing.withheld = next_release, "-game-"  # The line drops halfway.
    expect_failure(Visit(context, address), "cut off")
    Changing.withheld = "/"
    assert not is_next()
    Changing.withheld = "nothing"
    assert is_next()
    Changing.withheld = "/"
    assert is_next()


def test_a_cached_page_gives_way_to_a_new_release(new_context, serve, built, next_release):
    """Where there is no service worker, as over plain HTTP."""

    class Changing(Host):
        folder = built

        def do_GET(self):
            self.directory = str(self.folder)
            return self.send_error(404) if "worker" in self.path else super().do_GET()

    context, address = new_context(), serve(Changing) + "#moves=b2"
    first = Visit(context, address)
    first.settle()
    first.page.close()
    Changing.folder = next_release
    tab = Visit(context, address)
    tab.page.wait_for_function("performance.getEntriesByType('navigation')[0].type == 'reload'")
    assert "moves=b2" in tab.settle()["link"] and python(tab, "import main; main.IS_NEXT")


def test_it_carries_the_licences_of_what_it_bundles(built):
    text = (built / "licences.txt").read_text("utf-8")
    for words in (
        "Mozilla Public License Version 2.0",
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        "NumPy Developers",
        "GNU LESSER GENERAL PUBLIC LICENSE",
        "Sam Lantinga",
        "The FreeType Project LICENSE",
        "HarfBuzz is licensed",
        "assets/Roboto-LICENSE.txt",
    ):
        assert words in text
