"""Overall: global SVERL-P, averaged over the positions that the policy meets."""

from functools import partial

from explain.report import words
from explain.tictactoe.rules import EMPTY_BOARD

from ..intents import Control
from ..picture.blocks import Buttons, Passage, Title
from ..picture.board import Board, Cell
from ..solver import Solver, Steps
from ..state import viewing
from ..state.model import Lens, State
from . import story
from .story import Story

DONE = Control("done", "Done", partial(viewing.choose_lens, Lens.AGENT))


def tell(state: State, solver: Solver) -> Steps[Story]:
    explainer = yield from solver.explainer(state)
    yield from explainer.prepare(state.method.name)
    result = explainer.overall()
    reason, chart = words.blank(explainer, result), story.waterfall(result)
    blocks = [
        Title(words.question(result)),
        Passage(reason) if reason else story.summary(result),
        chart,
        *story.footnotes(explainer, result),
        Buttons([DONE]),
    ]
    board = Board([Cell(mark) for mark in EMPTY_BOARD])
    board = story.numbered(board, result.values, words.decimals(result))
    hint = ["Averaged over its own games."]
    told = Story([board], blocks, hint, story.legend(state), result.values, chart)
    return told._replace(headline="The policy overall")
