"""Serves a folder on this machine, as a static host does."""

import contextlib
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class Handler(SimpleHTTPRequestHandler):
    """Serves files quietly, and tells the browser to ask again each time."""

    cache_control = "no-cache"

    def end_headers(self) -> None:
        self.send_header("Cache-Control", self.cache_control)
        super().end_headers()

    def send_head(self) -> Any:
        del self.headers["If-Modified-Since"]  # Two builds may fall within one second.
        return super().send_head()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # The tab was closed.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""


@contextlib.contextmanager
def hosted(folder: Path, port: int = 0, handler: type[Handler] = Handler) -> Iterator[str]:
    """The folder's address, for as long as it is served. Port 0 is any free one."""
    # Not "localhost": there, pygbag's runtime expects a proxy of its own on port 8000.
    with ThreadingHTTPServer(("127.0.0.1", port), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
