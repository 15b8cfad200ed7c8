"""The Agent tab: how good the policy is, how it was trained, and what it relies on overall."""

from collections.abc import Iterable, Sequence
from functools import partial

from explain import Policy, as_policy
from explain.report import verdicts, words
from explain.report.figures import percent
from explain.sverl.methods import SVERL_GLOBAL
from explain.tictactoe.agents import STAGES, q_learner_after

from ..commands import COMMANDS, Control, offered, open_lens
from ..picture.blocks import Block, Buttons, Note, Paragraph, TextTable, Title
from ..picture.board import Board
from ..picture.charts import LineChart
from ..solver import Pausable, Solver
from ..state import loading
from ..state.model import AGENT, ALL_CELLS, COMPARE, State
from ..state.records import Lens
from . import content, players, why
from .content import Content

DONE = open_lens(AGENT, "Done")._replace(name="done")


def agent(state: State, solver: Solver) -> Pausable[Content]:
    """The policy's record in the panel. The board is the Why tab's, so that play can go on."""
    explainer = yield from solver.explainer(state)
    opponents = dict.fromkeys([*verdicts.YARDSTICKS, state.settings.opponent])
    rows = yield from records(explainer.policy, explainer.settings.seat, opponents, state, solver)
    worst = explainer.worst_case()
    yield None
    strength = "It can be beaten." if worst.loss else "Nobody can beat it."
    if state.seen != ALL_CELLS:
        strength = f"With its blindfold off, {strength.lower()}"
    mistakes = len(explainer.mistakes())
    yield None
    counts = mistakes, len(explainer.blunders())
    blocks = [
        Title(players.full_label(state.settings.policy, state)),
        Note(explainer.policy.reading),
        Paragraph(f"{strength} {verdicts.verdict(explainer.settings, *counts)}"),
        record_table("Against", [*rows, ("Worst case", worst[:3])]),
        Buttons(_controls(state, bool(worst.line), any(counts))),
        *(yield from _training(state, solver)),
        *(Note(line) for line in explainer.caveats if line != explainer.policy.reading),
        Note("The worst case is an opponent that knows its habits. Rates are rounded."),
    ]
    if state.explained is None:
        return content.without_numbers(state, "", "")._replace(blocks=blocks)
    return (yield from why.why(state, solver))._replace(blocks=blocks)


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
    board, hint = content.with_result(Board(), result), ["Averaged over its own games."]
    return Content([board], blocks, hint, result, "The policy overall")


def records(
    policy: Policy, seat: str, opponents: Iterable[str], state: State, solver: Solver
) -> Pausable[list[tuple[str, Sequence[float]]]]:
    """Each opponent's label, with the policy's rates of wins, draws and losses against it."""
    found: list[tuple[str, Sequence[float]]] = []
    for name in opponents:
        rates = yield from solver.outcomes(policy, state.agent(name), seat)
        found.append((players.label(name, state), rates))
    return found


def record_table(title: str, rows: Iterable[tuple[str, Sequence[float]]]) -> TextTable:
    """A table with a row for each label and its rates of wins, draws and losses."""
    texts = [(label, *(percent(share, decimals=1) for share in rates)) for label, rates in rows]
    return TextTable([(title, "wins", "draws", "loses"), *texts])


def _controls(state: State, can_lose: bool, errs: bool) -> list[Control]:
    controls = [
        *(offered("agent that can lose", state) if can_lose else []),
        *(offered("agent that errs", state) if errs else []),
        open_lens(COMPARE, "Compare"),
        open_lens("overall", "Overall"),
        COMMANDS["load"],
    ]
    own = state.loaded.get(state.settings.policy)
    if own and own.file and own.numbers:
        controls.append(Control("reread", "How it plays…", partial(loading.ask_again, own.file)))
    return controls


def _training(state: State, solver: Solver) -> Pausable[list[Block]]:
    """For the Q-learner, its record at each stage of training. Pressing a point picks the stage."""
    if not (stages := players.stages("policy", state)):
        return []
    rates, opponent = [], state.player("opponent")
    for games in STAGES:
        learner = as_policy(q_learner_after(games))
        rates.append((yield from solver.outcomes(learner, opponent, state.settings.seat)))
    against = players.label(state.settings.opponent, state)
    return [Note(f"Against {against}, after each stage of training:"), LineChart(stages, rates)]


LENSES = [
    Lens(AGENT, "Agent", agent, played_by=("tap", "digit"), selects_move=True),
    Lens(
        "overall",
        "Overall",
        overall,
        under=AGENT,
        key="V",
        help="The policy overall",
        method=SVERL_GLOBAL,
        has_position=False,
    ),
]
