"""The self-contained site in WebKit and Firefox: start, a move, copy, save and load.

No driver is used, so that the browser's rules about gestures apply in full. Keys and clicks are the
X server's, the clipboard and the dialogs are the desktop's, and the page reports by POST.
"""

import json
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from pages import Host
from screens import eventually, running, virtual_screen, xdotool
from website.hosting import hosted

REPORTER = b"""<script>
let corner;
addEventListener("mousemove", (event) => {
    corner = [event.screenX - event.clientX, event.screenY - event.clientY];
}, true);
(async function report() {
    const failure = document.querySelector("#cover.failed")?.innerText;
    const shown = document.getElementById("cover").hidden ? gameHost.state : {};
    await fetch("report", { method: "POST", body: JSON.stringify({ ...shown, corner, failure }) });
    setTimeout(report, 100);
})();
</script>"""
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


class Desktop:
    """A person at the screen."""

    def __init__(self, screen):
        self.screen, self.report = screen, {}

    def sees(self, words):
        def look():
            assert not self.report.get("failure")
            return words in self.report.get("spoken", "") and not self.report["busy"]

        eventually(look)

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
            self.press("Return")
            time.sleep(1)
            return not is_open()

        eventually(try_it)

    def clipboard(self):
        command = ["xclip", "-out", "-selection", "clipboard"]
        return subprocess.run(command, env=self.screen, capture_output=True, text=True).stdout


@pytest.mark.parametrize("engine", [webkit, firefox])
def test_it_plays_copies_saves_and_loads(engine, built, flawed_file, tmp_path):
    class Reporting(Host):
        def do_GET(self):
            if self.path != "/":
                return super().do_GET()
            return self.reply((built / "index.html").read_bytes() + REPORTER)

        def do_POST(self):
            user.report = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.reply(b"")

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with virtual_screen() as screen, hosted(built, handler=Reporting) as address:
        screen |= {"HOME": str(tmp_path), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        user = Desktop(screen)
        with (
            running(["openbox"], env=screen, **quiet),
            running([*engine(tmp_path), address], env=screen, **quiet),
        ):
            user.sees("Your move")
            user.click("cell 6")
            user.sees("O played b2")

            user.press("c")
            user.sees("Link copied")
            eventually(lambda: user.clipboard() == f"{address}#v=2_moves=a1b2")
            user.click("share")
            user.click("embed")
            eventually(lambda: user.clipboard().startswith("<iframe"))

            user.press("f")
            user.answer_dialog("Select File|File Upload", flawed_file)
            user.sees("Loaded flawed.json")

            user.press("s")
            picture = tmp_path / "sverl-tac-toe.png"
            eventually(lambda: picture.exists() and picture.read_bytes()[-8:-4] == b"IEND")
            user.sees("Sent sverl-tac-toe.png")
