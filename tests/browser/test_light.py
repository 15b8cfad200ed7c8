"""The light site, on a stand-in for pygbag's runtime: its guards, its limits and its failures."""

import io
import zipfile

import pytest
from pages import CDN, expect_failure

FOREIGN = "https://foreign.test/"


def with_main(source):
    """A route that swaps main.py as the archive goes by."""

    def swap(route):
        swapped, body = io.BytesIO(), route.fetch().body()
        with zipfile.ZipFile(io.BytesIO(body)) as old, zipfile.ZipFile(swapped, "w") as new:
            for name in old.namelist():
                new.writestr(name, source if name == "assets/main.py" else old.read(name))
        route.fulfill(body=swapped.getvalue())

    return {"**/*.apk": swap}


def test_it_plays_and_reads_files_without_the_missing_codecs(light, flawed_file):
    tab = light()
    tab.page.locator("#cover-progress", has_text="MB so far").wait_for(state="attached")
    assert "O played" in tab.check()
    text = flawed_file.read_text()
    for name, data in {
        "unmarked.json": "[1, 2]".encode("utf-16-le"),
        "wide.json": "[1, 2]".encode("utf-32"),
        "film.mp4": b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom" + bytes(range(256)),
        "latin.csv": "état;größe\n1;2".encode("cp1252"),
    }.items():
        tab.drop(name, data)
        said = tab.settle(f"s.spoken.includes('{name}') && !s.spoken.includes('Reading')")["spoken"]
        assert "Loaded" not in said and "encoding:" not in said
    for encoding in "utf-16", "utf-8-sig":
        tab.drop(f"{encoding}.json", text.encode(encoding))
        tab.settle(f"s.spoken.includes('Loaded {encoding}.json')")
    tab.page.evaluate("setTimeout(() => { throw new Error('stray') })")
    tab.page.wait_for_timeout(300)
    assert tab.page.is_hidden("#cover") and tab.complaints == ["stray"]


def test_the_policy_moves_differently_on_each_visit(light):
    """By chance, three games in a row repeat less than once in a million times."""
    games = []
    for _ in range(2):
        tab = light("#v=2_mode=analyse")
        tab.settle()
        games.append([tab.press("r", *["Space"] * 9)["link"] for _ in range(3)])
        tab.page.close()
    assert games[0] != games[1]


@pytest.mark.parametrize(
    "suffix",
    [
        f"?a=1&{FOREIGN}x.py#{FOREIGN}x.py",
        f"?PYGPI={FOREIGN}&{FOREIGN}x.zip#100%",
        "?pkpy&%#%22%22%22x",
        "?-i#debug",
    ],
)
def test_an_address_is_not_a_command_line(light, light_site, suffix):
    tab = light(suffix)
    assert "That link is broken" in tab.settle()["spoken"]
    assert all(url.startswith((light_site, CDN)) for url in tab.requests) and not tab.complaints


def test_a_reload_while_the_address_is_hidden_keeps_the_link(light):
    held = []

    def hold_the_first(route):
        held.append(route) if not held else route.fallback()

    tab = light("#moves=a1b2", {"**/pythons.js": hold_the_first})
    tab.page.wait_for_function("window.gameHost && !location.hash")
    while not held:
        tab.page.wait_for_timeout(20)
    tab.page.reload()
    assert "moves=a1b2" in tab.settle()["link"]


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("pythons.js", None, "cut off"),
        (".wasm", None, "cut off"),
        (".wasm", {"body": "<h1>Sign in</h1>", "content_type": "text/html"}, "sign-in page"),
        ("stdlib", {"status": 404}, "would not send"),
        (".apk", {"status": 404}, "would not send"),
    ],
)
def test_a_failed_download_is_explained(light, name, answer, words):
    def fail(route):
        if answer:
            route.fulfill(**answer, headers={"Access-Control-Allow-Origin": "*"})
        else:
            route.abort()

    tab = light("#moves=b2", {f"**/*{name}*": fail})
    assert name in expect_failure(tab, words)
    tab.page.wait_for_function("location.hash == '#moves=b2'")


@pytest.mark.parametrize(
    ("source", "text"), [("def main(:", "SyntaxError"), ("import typo", "No module named 'typo'")]
)
def test_a_broken_program_is_explained(light, light_site, source, text):
    tab = light(routes=with_main(source))
    assert text in expect_failure(tab, "could not start")
    assert all(url.startswith((light_site, CDN)) for url in tab.requests)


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
    seen["codecs"] = []
    for name in "utf-8-sig utf-16 utf-16-le utf-32-be cp1252".split():
        try:
            seen["codecs"].append(bytes(4).decode(name) and name)
        except LookupError:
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


def test_the_stand_in_is_as_strict_as_pygbag(light):
    tab = light(routes=with_main(RESTRICTIONS))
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
        "codecs": ["utf-8-sig", "utf-16"],
        "dict": "refused",
        "resizable": 0,
        "exit": None,
    }
