"""The first Python that the self-contained site runs. It gives the game what pygbag would."""

import platform
import types
from collections.abc import Callable


def start(host: object) -> Callable[[], bool]:
    """Returns a function that runs one frame of the game, and says whether there is another."""
    platform.window = types.SimpleNamespace(gameHost=host)  # type: ignore[attr-defined]
    import main

    game = main.main()

    def step() -> bool:
        try:
            game.send(None)
        except StopIteration:
            return False
        return True

    return step
