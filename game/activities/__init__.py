"""Things to do in place of free play. Each is one `Activity` in one file, and one line here."""

from ..state.records import Activity

# The order of their buttons. If a link names two, the earlier one decides what is shown.
# ruff: noqa: F401
# isort: off
from .tour import TOUR
from .puzzles import PUZZLE
from .mystery import MYSTERY
from .guess import GUESS
from .walks import WALK

ACTIVITIES = [each for each in list(globals().values()) if isinstance(each, Activity)]
