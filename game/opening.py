"""The first screen, with every lens and every activity on offer."""

from .activities import ACTIVITIES
from .lenses import LENSES
from .state.model import State

OPENING = State({lens.name: lens for lens in LENSES}, {each.name: each for each in ACTIVITIES})
