"""Loading, failing, addresses and publishing. Each test here needs a page load of its own."""

import io
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from website import command as web
from website.visit import CDN, RUNTIME, SITE

FOREIGN = "https://foreign.test/"


def with_main(source):
    """Swaps main.py as the archive goes by."""

    def tamper(route, body):
        if not route.request.url.endswith(".apk"):
            return False
        swapped = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(body)) as old, zipfile.ZipFile(swapped, "w") as new:
            for name in old.namelist():
                new.writestr(name, source if name == "assets/main.py" else old.read(name))
        route.fulfill(body=swapped.getvalue())
        return True

    return tamper


def expect_error(tab, text):
    tab.page.locator("#cover-detail", has_text=text).wait_for()
    assert tab.page.inner_text("#cover-message").startswith("Sorry")
    assert tab.page.is_visible("#reload")
    assert not {"error", "unhandledrejection"} & set(tab.complaints)  # The runtime's alerts.


def test_it_paints_at_once_and_starts_by_itself(visit):
    tab = visit("#moves=a1b2")
    page = tab.page
    assert page.is_visible("#cover svg") and "Teal cells" in page.inner_text("#cover")
    page.locator("#cover-progress", has_text="MB so far").wait_for()
    assert tab.settle()["link"] == "moves=a1b2" and page.is_hidden("#cover")
    assert page.title() == "SVERL Tac Toe"
    assert "Shapley" in page.get_attribute("meta[name=description]", "content")
    values = tab.press("9")["values"]  # With no click first.
    page.evaluate("setTimeout(() => { throw new Error('stray') })")
    page.wait_for_timeout(300)
    assert page.is_hidden("#cover")
    page.reload()
    assert tab.settle()["values"] == values


def test_the_policy_moves_differently_on_each_visit(visit):
    """By chance, three games in a row repeat less than once in a million times."""
    games = []
    for tab in visit(), visit():
        tab.settle()
        games.append([tab.press("r", *["Space"] * 9)["link"] for _ in range(3)])
    assert games[0] != games[1]


@pytest.mark.parametrize(
    "suffix",
    [
        f"?a=1&{FOREIGN}x.py#{FOREIGN}x.py",
        f"?PYGPI={FOREIGN}&{FOREIGN}x.zip#100%",
        "?pkpy&%#%22%22%22",
        "?-i#debug",
    ],
)
def test_an_address_is_not_a_command_line(visit, suffix):
    tab = visit(suffix)
    assert "That link is broken" in tab.settle()["spoken"]
    assert all(url.startswith((SITE, CDN)) for url in tab.requests) and not tab.complaints


@pytest.mark.parametrize("name", ["pythons.js", ".wasm", "numpy-", ".apk"])
@pytest.mark.parametrize("status", [404, None])
def test_a_failed_download_is_explained(visit, name, status):
    def tamper(route, body):
        if name in route.request.url:
            route.fulfill(status=status) if status else route.abort()
        return name in route.request.url

    tab = visit("#moves=b2", tamper)
    expect_error(tab, name)
    tab.page.wait_for_function("location.hash == '#moves=b2'")


@pytest.mark.parametrize(
    ("source", "text"), [("def main(:", "SyntaxError"), ("import typo", "No module named 'typo'")]
)
def test_a_broken_program_is_explained(visit, source, text):
    tab = visit(tamper=with_main(source))
    expect_error(tab, text)
    assert all(url.startswith((SITE, CDN)) for url in tab.requests)


CRASHES_ON_THE_THIRD_MOVE = """
from game.app import App

async def main():
    app = App()
    while app.state.history.at < 3:
        app.frame()
        await app.host.next_frame(0)
    raise ValueError("on purpose: φ = −0.5")
"""


def test_a_crash_is_explained_and_reload_keeps_the_position(visit):
    crash, served = with_main(CRASHES_ON_THE_THIRD_MOVE), []

    def once(route, body):
        if not any(served):
            served.append(crash(route, body))
            return served[-1]
        return False

    tab = visit("#moves=a1b2", once)
    tab.settle()
    tab.page.keyboard.press("9")
    expect_error(tab, "ValueError: on purpose: φ = −0.5")
    with tab.page.expect_navigation():
        tab.page.press("#reload", "Enter")
    assert tab.settle()["link"] == "moves=a1b2c1"


RESTRICTIONS = """
import asyncio, decimal, importlib, json, platform, random, sys
import pygame

async def main():
    host = platform.window.gameHost
    seen = {"random": random.random(), "argv": sys.argv, "decimal": hasattr(decimal, "getcontext")}
    seen["run"] = asyncio.run(asyncio.sleep(0, "finished"))
    seen["present"] = []
    for name in "statistics timeit graphlib wave unittest.mock logging.config json".split():
        try:
            seen["present"].append(importlib.import_module(name).__name__)
        except ImportError:
            pass
    try:
        host.show({})
    except TypeError:
        seen["dict"] = "refused"
    pygame.display.init()
    flags = pygame.display.set_mode((9, 9), pygame.RESIZABLE).get_flags()
    seen["resizable"] = flags & pygame.RESIZABLE
    host.show('{"counting": true}')
    for _ in range(30):
        await asyncio.sleep(0)
    seen["exit"] = sys.exit(0)
    host.show(json.dumps(seen))
"""


def test_the_stand_in_is_as_strict_as_pygbag(visit):
    tab = visit(tamper=with_main(RESTRICTIONS))
    frames = tab.page.evaluate("""new Promise(done => {
        let count = 0;
        setTimeout(done, 60000);
        (function next() {
            if (gameHost.state?.argv) return done(count);
            count += Boolean(gameHost.state?.counting);
            requestAnimationFrame(next);
        })();
    })""")
    assert frames == 30
    assert tab.page.evaluate("gameHost.state") == {
        "random": 0.13436424411240122,
        "argv": [""],
        "decimal": False,
        "run": None,
        "present": ["json"],
        "dict": "refused",
        "resizable": 0,
        "exit": None,
    }


def test_the_self_contained_site_asks_no_other_host(visit, tmp_path):
    web.build(tmp_path / "web", RUNTIME)
    tab = visit(site=tmp_path / "web")
    tab.settle()
    assert tab.press("7", "5", "9")["values"][6] == pytest.approx(0.28, abs=0.005)
    assert all(url.startswith(SITE) for url in tab.requests)


def test_a_cached_page_gives_way_to_a_new_release(browser, site, tmp_path):
    """On a real server, since Playwright's routes switch the browser's cache off."""

    class CachingHandler(SimpleHTTPRequestHandler):
        def end_headers(self):
            self.send_header("Cache-Control", "max-age=600")
            super().end_headers()

        def send_head(self):
            del self.headers["If-Modified-Since"]  # Both releases fall within one second.
            return super().send_head()

    html, old = (site / "index.html").read_text("utf-8"), next(site.glob("*.apk")).stem
    handler = partial(CachingHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_page() as page:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for release in old, "sverl-newer":
            (tmp_path / "index.html").write_text(
                html.replace(old, release).replace(CDN, "./"), "utf-8"
            )
            page.goto("about:blank")
            page.goto(f"http://127.0.0.1:{server.server_port}/#moves=b2", wait_until="commit")
            page.wait_for_selector(f"meta[content={release}]", state="attached")
            page.wait_for_function("location.hash == '#moves=b2'")
        assert page.evaluate("performance.getEntriesByType('navigation')[0].type") == "reload"
        server.shutdown()
