"""The world outside the loop. This is the one module that knows whether it is a browser."""

import sys

from .. import picture  # noqa: F401  It checks that pygame is pygame-ce, before a host uses it.
from .host import Host


def this_host() -> Host:
    """The page in a browser, and otherwise a new window."""
    if sys.platform == "emscripten":
        from .page import Page

        return Page()
    from .window import Window

    return Window()
