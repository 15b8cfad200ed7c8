"""Work for the world outside the game: opening files, saving pictures and copying links.

A task is a generator that the app runs between frames. It yields a notice to show, a new state, or
None to pause. Its ValueError is shown to the user.
"""

from collections.abc import Iterator

from ..state.model import State

Task = Iterator[str | State | float | None]
