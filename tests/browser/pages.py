"""What the tests of the page share."""

from website.hosting import Handler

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
