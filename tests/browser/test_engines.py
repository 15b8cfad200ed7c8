"""WebKit, Firefox and Chromium in real windows: start, a move, copy, save and load.

No driver is used, so that the browser's rules about gestures apply in full. Keys and clicks are the
X server's, the clipboard and the dialogs are the desktop's, and the page reports by POST.
"""

import contextlib
import json
import os
import shutil
import subprocess
import threading
import time
from pathlib import Path

import pytest
from pages import Host
from screens import eventually, running, virtual_screen, xdotool
from website.hosting import hosted
from website.visit import launch_options

REPORTER = b"""<script>
let corner;
addEventListener("mousemove", (event) => {
    if (event.isTrusted) corner = [event.screenX - event.clientX, event.screenY - event.clientY];
}, true);
(async function report() {
    const failure = document.querySelector("#cover.failed")?.innerText;
    const shown = document.getElementById("cover").hidden ? gameHost.state : {};
    const words = document.getElementById("stage")?.getAttribute("aria-label") ?? "";
    const body = JSON.stringify({ ...shown, words, corner, failure });
    await fetch("ADDRESS", { method: "POST", body });
    setTimeout(report, 100);
})();
</script>"""
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
FIREFOX_SETTINGS = {
    "network.dns.disabled": True,  # So that it can reach this machine alone.
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "termsofuse.bypassNotification": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "browser.download.alwaysOpenPanel": False,
    "browser.download.folderList": 2,
}


def webkit(home):
    browsers = sorted(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"))
    assert browsers, "Install Debian's webkit2gtk-driver."
    return [browsers[-1]]


def firefox(home):
    settings = FIREFOX_SETTINGS | {"browser.download.dir": str(home)}
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in settings.items())
    (home / "profile").mkdir()
    (home / "profile/user.js").write_text("\n".join(lines))
    program = shutil.which("firefox-esr") or "firefox"
    return [program, "--no-remote", "--kiosk", "--profile", home / "profile"]


def chromium(home):
    options = launch_options()
    quiet = ["--no-sandbox", "--test-type", "--no-first-run", "--password-store=basic", "--kiosk"]
    quiet.append("--force-renderer-accessibility")
    return [options["executable_path"], *options["args"], *quiet, f"--user-data-dir={home}/profile"]


class Desktop:
    """A person at the screen."""

    def __init__(self, screen, open_key):
        self.screen, self.open_key, self.report = screen, open_key, {}

    def sees(self, words):
        def look():
            assert not self.report.get("failure")
            return words in self.report.get("spoken", "") and not self.report["busy"]

        try:
            eventually(look, 40)
        except AssertionError:
            pytest.fail(f"The screen never said {words!r}: {self.report.get('spoken')}")

    def click(self, name):
        def find_the_page():
            xdotool(self.screen, "mousemove", 400, 400, "mousemove_relative", 5, 5)
            return self.report.get("corner")

        left, top = eventually(find_the_page)
        x, y, width, height = eventually(lambda: self.report["targets"].get(name))
        time.sleep(0.5)  # Slower than a double click.
        spot = int(left + x + width / 2), int(top + y + height / 2)
        xdotool(self.screen, "mousemove", *spot, "click", 1)

    def press(self, key):
        xdotool(self.screen, "key", key)

    def answer_dialog(self, title, path):
        """Types a path into GTK's file dialog."""

        def is_open():
            return xdotool(self.screen, "search", "--onlyvisible", "--name", title).split()

        xdotool(self.screen, "windowactivate", "--sync", eventually(is_open)[0])

        def try_it():  # The dialog drops keys while it is still listing its folder.
            time.sleep(1)
            xdotool(self.screen, "key", "ctrl+l", "ctrl+a", "type", str(path))
            time.sleep(1)
            self.press(self.open_key)
            time.sleep(1)
            return not is_open()

        eventually(try_it)

    def copy(self, text):
        command = ["xclip", "-in", "-selection", "clipboard"]
        subprocess.run(command, env=self.screen, input=text.encode(), check=True, **QUIET)

    def clipboard(self):
        command = ["xclip", "-out", "-selection", "clipboard"]
        return subprocess.run(command, env=self.screen, capture_output=True, text=True).stdout


@contextlib.contextmanager
def opened(engine, built, home, from_disk, settings=()):
    """A person at the site, or at a copy of the one file. The site waits for `user.let_in`."""

    class Reporting(Host):
        def do_GET(self):
            if "-runtime-" in self.path:
                user.let_in.wait(120)
            if self.path != "/":
                return super().do_GET()
            return self.reply((built / "index.html").read_bytes() + reporter)

        def do_POST(self):
            user.report = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.reply(b"")

    with virtual_screen() as screen, hosted(built, handler=Reporting) as address:
        screen |= {"HOME": str(home), "WEBKIT_DISABLE_COMPOSITING_MODE": "1", **dict(settings)}
        reporter = REPORTER.replace(b"ADDRESS", address.encode())
        if from_disk:
            copy = home / "the game (1).html"
            copy.write_bytes((built / "sverl-tac-toe.html").read_bytes() + reporter)
            address = copy.as_uri()
        user = Desktop(screen, "alt+o" if engine is chromium else "Return")  # Or it cancels.
        user.address, user.let_in = address, threading.Event()
        with (
            running(["openbox"], env=screen, **QUIET),
            running([*engine(home), address], env=screen, **QUIET),
        ):
            yield user


def load_and_save(user, agent_file, home):
    user.press("f")
    user.answer_dialog("Select File|File Upload|Open File", agent_file)
    user.sees("Loaded flawed.json")

    user.press("s")
    eventually(lambda: [p for p in home.rglob("sverl-*.png") if p.read_bytes()[-8:-4] == b"IEND"])
    user.sees("Sent sverl-tac-toe.png")


@pytest.mark.parametrize("engine", [webkit, firefox])
def test_the_site_plays_copies_saves_and_loads(engine, built, flawed_file, tmp_path):
    with opened(engine, built, tmp_path, from_disk=False) as user:
        eventually(lambda: "Your move" in user.report.get("words", ""))  # From a picture.
        user.press("7")
        eventually(lambda: "O played b2" in user.report["words"])
        user.press("9")
        user.let_in.set()
        user.sees("O played b1")

        user.press("c")
        user.sees("Link copied")
        eventually(lambda: user.clipboard() == f"{user.address}#v=2_moves=a1b2c1b1")
        user.click("share")
        user.click("embed")
        eventually(lambda: user.clipboard().startswith("<iframe"))
        load_and_save(user, flawed_file, tmp_path)


@pytest.mark.parametrize("engine", [webkit, firefox, chromium])
def test_the_one_file_does_so_from_the_disk(engine, built, flawed_file, tmp_path):
    with opened(engine, built, tmp_path, from_disk=True) as user:
        user.sees("Your move")
        user.click("cell 6")
        user.sees("O played b2")

        for key in "Tab", "Tab", "space":  # The browser's own focus, and its own click.
            user.press(key)
        eventually(lambda: "a1b2b3" in user.report["link"])
        user.copy("#v=2_moves=a1b2")
        user.press("ctrl+v")
        eventually(lambda: user.report["link"] == "v=2_moves=a1b2")
        user.copy("")

        user.press("c")
        user.sees("runs from your disk")
        eventually(lambda: user.clipboard() == "#v=2_moves=a1b2")
        user.copy("https://example.org/game/#v=2_moves=a1b2c1b1")
        user.press("ctrl+v")
        user.sees("O played b1")
        load_and_save(user, flawed_file, tmp_path)


@contextlib.contextmanager
def accessibility_bus(home):
    """The environment in which programs join a desktop's bus of the test's own."""
    settings = {
        "XDG_RUNTIME_DIR": str(home),
        "GNOME_ACCESSIBILITY": "1",
        "ACCESSIBILITY_ENABLED": "1",
    }
    command = ["dbus-daemon", "--session", "--nofork", "--print-address"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with running(command, env=os.environ | settings | {"HOME": str(home)}, **options) as bus:
        yield settings | {"DBUS_SESSION_BUS_ADDRESS": bus.stdout.readline().strip()}


@pytest.mark.parametrize("engine", [chromium, firefox, webkit])
def test_a_screen_reader_reads_and_plays_through_the_systems_bus(engine, built, tmp_path):
    def read(*pressed):
        command = ["/usr/bin/python3", Path(__file__).with_name("reader.py"), *pressed]
        run = subprocess.run(command, env=user.screen, capture_output=True, text=True, timeout=60)
        nodes = [tuple(node) for node in json.loads(run.stdout or "[]")]
        if engine is firefox:  # It may call a toggle button a push button, with the same states.
            nodes += [("toggle button", *rest) for role, *rest in nodes if role == "push button"]
        return nodes

    def press(name):
        eventually(lambda: read(name), 30)  # A walk of the tree fails if that changes meanwhile.

    def finds(*wanted):
        try:
            eventually(
                lambda: set(wanted) <= {node[: len(each)] for node in read() for each in wanted}, 30
            )
        except AssertionError:
            pytest.fail(f"The bus never had {wanted}: {read()}")

    with accessibility_bus(tmp_path) as bus, opened(engine, built, tmp_path, True, bus) as user:
        user.sees("Your move")
        finds(("heading", "Your move"), ("toggle button", "Minimax", "pressed"))
        for name, answer in ("a1, empty", "O played b2"), ("c1, empty", "O played b1"):
            press(name)
            user.sees(answer)
        finds(
            ("push button", "a1, X, seeing it adds 0.26"),
            ("page tab", "Why", "selected"),
            ("heading", "O played b1, blocking the bottom row"),
            ("table", "What seeing each cell adds"),
            ("row header", "X on a1"),
            ("table cell", "+0.26"),
        )
        press("Settings")
        finds(("dialog", "Settings"), ("toggle button", "Casual", "pressed"))
        press("Off")  # It is out of sight, at the end of the dialog.
        finds(("toggle button", "Off"))
        eventually(lambda: "Shortcuts: Off" in user.report["spoken"], 20)
