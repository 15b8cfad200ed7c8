"""How the self-contained site arrives: on good and bad servers, offline, and as releases change."""

import contextlib
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pages import Host, expect_failure, python
from website.command import RUNTIME, build, check
from website.folders import ROOT, read, write
from website.hosting import hosted
from website.light import PROGRAM
from website.pictures import SHAPES
from website.visit import Visit, launch_options


@pytest.fixture
def serve(built):
    with contextlib.ExitStack() as stack:
        yield lambda handler=Host, folder=built: stack.enter_context(hosted(folder, 0, handler))


def sent_sizes(folder):
    """The most that a visitor gets before the whole game, from a host that compresses nothing."""
    sizes = {path.name: path.stat().st_size for path in folder.glob("*.bin")}
    sizes["page"] = sum((folder / name).stat().st_size for name in ("index.html", "favicon.png"))
    opening = "pictures-*/{0}.json", "pictures-*/{0}-?.webp"  # With the nine answers.
    shapes = (
        [path for pattern in opening for path in folder.glob(pattern.format(shape))]
        for shape in range(len(SHAPES))
    )
    return sizes | {"pictures": max(sum(path.stat().st_size for path in paths) for paths in shapes)}


def test_it_starts_by_itself_and_asks_no_other_host(visit, site, built):
    tab = visit("#moves=a1b2")
    assert "moves=a1b2" in tab.settle()["link"]
    assert "moves=a1b2c1" in tab.press("9")["link"]  # With no click first.
    assert tab.page.title() == "SVERL Tac Toe"
    assert "Shapley" in tab.page.get_attribute("meta[name=description]", "content")
    assert all(url.startswith((site, "blob:", "data:")) for url in tab.requests)
    assert sum(sent_sizes(built).values()) < 5.5e6


def test_progress_is_a_true_share_and_an_early_reload_keeps_the_link(new_context, serve, built):
    released = threading.Event()

    class HoldsTheEnd(Host):
        def copyfile(self, source, output):
            if "-runtime-" in self.path:
                output.write(source.read(2_000_000))
                released.wait(120)
            super().copyfile(source, output)

    context = new_context()
    context.clock.install()
    tab = Visit(context, serve(HoldsTheEnd) + "#moves=a1b2")
    game, runtime = (path.stat().st_size for path in sorted(built.glob("*.bin")))
    arrived = (game + 2_000_000) / (game + runtime)
    try:
        tab.page.wait_for_function(f"document.querySelector('progress')?.value == {arrived}")
        shown = tab.page.inner_text("#cover")
        assert f"{int(100 * arrived)}%" in shown
        assert "Seeing that cell helps" in shown and "Seeing that cell misleads" in shown
        context.clock.fast_forward(10_000)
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


def test_from_the_disk_the_light_site_says_how_to_serve_it(new_context, built_light):
    tab = Visit(new_context(), (built_light / "index.html").as_uri())
    assert expect_failure(tab, "python3 -m http.server") == ""


FAULTS = {
    "missing": ("would not send", lambda host, data: host.send_error(404)),
    "no answer": ("cut off", lambda host, data: None),
    "cut": ("cut off", lambda host, data: host.reply(data[:9000], "application/wasm", len(data))),
    "short": ("cut off", lambda host, data: host.reply(data[:9000], "application/wasm")),
    "damaged": ("cut off", lambda host, data: host.reply(data[:9000] + b"?" + data[9001:])),
    "sign-in": ("sign-in page", lambda host, data: host.reply(b"<h1>Sign in</h1>")),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("part", ["runtime", "game"])
def test_a_failed_download_gets_plain_words_and_reload_mends_it(new_context, serve, part, fault):
    words, answer = FAULTS[fault]

    class Faulty(Host):
        mended = False

        def do_GET(self):
            if self.mended or f"-{part}-" not in self.path:
                return super().do_GET()
            return answer(self, Path(self.translate_path(self.path)).read_bytes())

    tab = Visit(new_context(), serve(Faulty) + "#moves=b2")
    assert re.fullmatch(rf"sverl-{part}-\w+\.\w+(: .*)?", expect_failure(tab, words))
    if fault == "sign-in":  # The browser has been told to keep that page for ten minutes.
        Faulty.mended = True
        with tab.page.expect_navigation():
            tab.page.click("#reload")
        assert "moves=b2" in tab.settle()["link"]


def test_a_browser_that_cannot_compile_python_is_told_so(new_context, site):
    context = new_context()
    context.add_init_script(
        "WebAssembly.compile = WebAssembly.compileStreaming = () => Promise.reject(Error())"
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


def test_after_a_visit_it_needs_no_server_even_if_its_store_was_once_deleted(
    new_context, built, flawed_file
):
    context = new_context()
    with hosted(built, handler=Host) as address:
        tab = Visit(context, address)
        tab.settle()
        wait_until_kept(tab)
        # Another site of the same origin, as on github.io, deletes every cache that it sees.
        tab.page.evaluate("async () => { for (const n of await caches.keys()) caches.delete(n) }")
        tab.page.reload()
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


def test_a_return_visit_downloads_nothing_and_finds_the_machine_code(playwright, site, tmp_path):
    def downloads(tab):
        return sum(url.endswith(".bin") for url in tab.requests)

    launch = playwright.chromium.launch_persistent_context
    with launch(tmp_path, **launch_options()) as context:
        tab = Visit(context, site)
        tab.check()
        wait_until_kept(tab)
        tab.page.wait_for_timeout(2500)  # Chromium may store the code two seconds after making it.
        assert downloads(tab) == 2
    with launch(tmp_path, **launch_options()) as context:
        context.browser.start_tracing(categories=["disabled-by-default-devtools.timeline"])
        tab = Visit(context, site)
        tab.settle()
        assert b"v8.wasm.moduleCacheHit" in context.browser.stop_tracing() and downloads(tab) == 0


def wait_until_kept(tab):
    """Until this tab's release is the only one that the browser keeps, and is in charge."""
    is_kept = """async () => {
        const page = await (await caches.match("./"))?.text();
        const names = await caches.keys();
        const stored = await (await caches.open(names.at(-1))).keys();
        return page?.includes(document.querySelector("[name=archive]").content) && names.length == 1
            && stored.filter(({ url }) => url.endsWith("-game.tar")).length == 1
            && Boolean(navigator.serviceWorker.controller);
    }"""
    for _ in range(300):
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
    build(root / "web", RUNTIME, root, pictures=False)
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


@pytest.mark.parametrize("name", ["licences.txt", "sverl-tac-toe.html"])
def test_it_carries_the_licences_of_what_it_bundles(built, name):
    text = (built / name).read_text("utf-8")
    for words in (
        "Mozilla Public License Version 2.0",
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        "NumPy Developers",
        "GNU LESSER GENERAL PUBLIC LICENSE",
        "Sam Lantinga",
        "The FreeType Project LICENSE",
        "HarfBuzz is licensed",
        "Igalia",
        "Expat maintainers",
        "Anthony Green",  # libffi
        "Stefan Krah",  # libmpdec
        "For Zstandard software",
        "HACL* Contributors",
        "Julian R Seward",  # bzip2
        "Jean-loup Gailly",  # zlib
        "XZ Utils",
        "Daan Leijen",  # mimalloc
        "Makoto Matsumoto",  # The Mersenne Twister, which is one of the works inside CPython.
        "Pierre Curto",  # MiniLZ4
        "assets/Roboto-LICENSE.txt",
    ):
        assert words in text
