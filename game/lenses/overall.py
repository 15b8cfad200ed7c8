"""Overall: global SVERL-P, averaged over the positions that the policy meets."""

from explain.report import words
from explain.sverl.methods import SVERL_GLOBAL

from ..commands import open_lens, select
from ..picture.blocks import Buttons, Paragraph, Title
from ..solver import Pausable, Solver
from ..state.lens import AGENT, Lens, register
from ..state.model import State
from . import boards, content
from .content import Content

DONE = open_lens(AGENT, "Done")._replace(name="done")


def overall(state: State, solver: Solver) -> Pausable[Content]:
    """What seeing each cell is worth to the policy over all of its games, on an empty board."""
    explainer = yield from solver.explainer(state)
    yield from explainer.prepare_overall()
    result = content.with_label(explainer.overall(), explainer.policy, state)
    reason = words.blank(explainer, result)
    blocks = [
        Title(words.question(result)),
        Paragraph(reason) if reason else content.summary(result),
        content.waterfall(result),
        *content.footnotes(explainer, result),
        Buttons([DONE]),
    ]
    board, hint = boards.with_result(boards.plain(None), result), ["Averaged over its own games."]
    legend = content.legend(state)
    return Content([board], blocks, hint, legend, result.values, result, "The policy overall")


register(
    Lens(
        "overall",
        "Overall",
        overall,
        tap=select,
        under=AGENT,
        key="V",
        help="The policy overall",
        method=SVERL_GLOBAL,
        has_position=False,
        pauses_opponent=True,
    )
)
