"""What the tests of the page share."""

import mimetypes
from pathlib import Path

from website.command import RUNTIME
from website.hosting import Handler
from website.visit import Visit

CDN = "https://pygame-web.github.io/cdn/0.9.3/"


class Host(Handler):
    """With the headers of GitHub Pages."""

    cache_control = "max-age=600"

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def reply(self, body, kind="text/html", length=None):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)


def stand_in_for_cdn(route):
    """Answers from the disk, so no test reaches the real CDN."""
    name = route.request.url.removeprefix(CDN)
    folder = RUNTIME if name.startswith("pyodide/") else Path(__file__).with_name("standin")
    path = folder / name.removeprefix("pyodide/")
    route.fulfill(
        path=path,
        content_type=mimetypes.guess_type(path)[0] or "application/octet-stream",
        headers={"Access-Control-Allow-Origin": "*"},
    )


def open_lesson(context, folder, address, frame):
    """A long page, with a field before the frame and one after it."""
    (folder / "lesson.html").write_text(f"""<!doctype html>
        <meta name="viewport" content="width=device-width">
        <body style="margin: 0; height: 4000px"><input id="before">{frame}<input id="after">
        <script>keys = []; onkeydown = event => keys.push(event.key)</script>""")
    tab = Visit(context, f"{address}lesson.html")
    tab.page.wait_for_load_state()
    return tab


def expect_failure(tab, words):
    """Returns the small print."""
    tab.game.wait_for_selector("#cover.failed")
    assert words in tab.game.inner_text("#cover-message")
    assert not {"error", "unhandledrejection"} & set(tab.complaints)  # pygbag's alerts.
    return tab.game.text_content("#cover-detail")


def python(tab, code):
    """Runs code beside the self-contained site's game."""
    return tab.game.evaluate("code => gameHost.pyodide.runPython(code)", code)


def finger(tab):
    """A function that sends a touch event, with the points that are down."""
    session = tab.page.context.new_cdp_session(tab.page)

    def send(kind, *points):
        spots = [{"x": x, "y": y} for x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": spots})

    return send
