"""In place of Pyodide's event loop, which would bring in all of asyncio, ssl and subprocess."""


def _initialize_event_loop() -> None:
    """Pyodide calls this as it starts."""
