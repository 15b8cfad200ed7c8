"""In place of asyncio. The page steps the game's one coroutine itself, so no event loop runs."""

import types
from collections.abc import Generator


@types.coroutine
def sleep(seconds: float) -> Generator[None, None, None]:
    """Waits for the next frame."""
    if seconds:
        raise ValueError("In the browser, the game may only await asyncio.sleep(0).")
    yield


class InvalidStateError(Exception):
    """Pyodide looks this up as it starts."""


def get_event_loop() -> None:
    """Pyodide looks this up as it starts."""
    raise RuntimeError("This site has no event loop.")
