"""The Agent tab: how good the policy is, how to beat it, and how it was trained."""

from functools import partial

from explain import Outcomes, as_policy
from explain.report import words
from explain.report.figures import percent
from explain.tictactoe.agents import STAGES, q_learner_after

from .. import acting, commands
from ..commands import COMMANDS
from ..intents import Control
from ..picture import theme
from ..picture.blocks import Block, Buttons, Note, Passage, Table, Title
from ..picture.charts import Curve, Series
from ..solver import Solver, Steps
from ..state import viewing
from ..state.model import ALL_CELLS, Lens, State
from . import guess, players, why
from .story import Story

COMPARE = Control("compare", "Compare", partial(viewing.choose_lens, Lens.COMPARE))


def tell(state: State, solver: Solver) -> Steps[Story]:
    """The board is Why's, so that play can go on."""
    told = yield from (guess.tell if state.awaits_guess else why.tell)(state, solver)
    explainer = yield from solver.explainer(state)
    rows = []
    for opponent in dict.fromkeys([*map(as_policy, ("random", "minimax")), explainer.opponent]):
        rows.append(record_row(words.label(opponent.name), explainer.outcomes(opponent)))
        yield None
    worst = explainer.worst_case()
    yield None
    faults = yield from acting.stops("mistakes", solver, state)
    controls = [COMMANDS["overall"], COMPARE]
    if faults:
        controls.insert(0, COMMANDS["mistake"])
    if worst.line:
        controls.insert(0, Control("lost", "How to beat it", commands.walk("loss", 1)))
    strength = "It can be beaten." if worst.loss else "Nobody can beat it."
    if state.seen != ALL_CELLS:
        strength = f"With its blindfold off, {strength.lower()}"
    verdict = words.verdict(
        explainer.settings, len(explainer.mistakes()), len(explainer.blunders())
    )
    rows.append(record_row("Worst case", Outcomes(worst.win, worst.draw, worst.loss)))
    blocks = [
        Title(words.full_label(explainer.policy.name)),
        Note(explainer.policy.reading),
        Passage(f"{strength} {verdict}"),
        Table([("Against", "wins", "draws", "loses"), *rows]),
        Buttons(controls),
        *(yield from _training(state, solver)),
        *(Note(line) for line in explainer.caveats if line != explainer.policy.reading),
        Note("The worst case is an opponent that knows its habits. Rates are rounded."),
        Buttons([COMMANDS["load"]]),
    ]
    return told._replace(blocks=blocks, chart=None)


def record_row(name: str, outcomes: Outcomes) -> tuple[str, ...]:
    return name, *(percent(share, decimals=1) for share in outcomes)


def _training(state: State, solver: Solver) -> Steps[list[Block]]:
    """For the Q-learner, its record at each stage. A point picks the stage."""
    if not (stages := players.stages("policy", state)):
        return []
    records, opponent = [], state.player("opponent")
    for games in STAGES:
        learner = as_policy(q_learner_after(games))
        records.append((yield from solver.outcomes(learner, opponent, state.settings.seat)))
    wins, _, losses = zip(*records, strict=True)
    lines = [Series("wins", theme.bright(1), wins), Series("loses", theme.bright(-1), losses)]
    return [
        Note(f"Against {words.label(opponent.name)}, after each stage of training:"),
        Curve(stages, lines),
    ]
