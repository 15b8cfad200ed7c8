"""The world outside the loop. This is the one module that knows whether it is a browser."""

import sys

from game.hosts.host import Host


def this_host() -> Host:
    if sys.platform == "emscripten":
        from game.hosts.page import Page

        return Page()
    from game.hosts.window import Window

    return Window()
