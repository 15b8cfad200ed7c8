"""Each way of looking at a position is a module that turns a state into a `Story`."""

from collections.abc import Callable
from typing import NamedTuple

from ..commands import play, select
from ..intents import Intent
from ..solver import Solver, Steps
from ..state.model import Lens, State
from . import agent, blindfold, compare, guess, guide, moves, overall, pairs, walks, why
from .story import Story


class Teller(NamedTuple):
    tell: Callable[[State, Solver], Steps[Story]]
    tab: Lens
    """The tab that it is under."""
    tap: Callable[[int], Intent]
    """What a click or a tap on a cell does."""
    key: Callable[[int], Intent]
    """What its digit does."""
    needs_decision: bool = True


TELLERS = {
    Lens.WHY: Teller(why.tell, Lens.WHY, play, play, needs_decision=False),
    Lens.MOVES: Teller(moves.tell, Lens.WHY, select, play),
    Lens.BLINDFOLD: Teller(blindfold.tell, Lens.BLINDFOLD, blindfold.tap, blindfold.tap),
    Lens.PAIRS: Teller(pairs.tell, Lens.PAIRS, select, play),
    Lens.AGENT: Teller(agent.tell, Lens.AGENT, play, play, needs_decision=False),
    Lens.OVERALL: Teller(overall.tell, Lens.AGENT, select, select, needs_decision=False),
    Lens.COMPARE: Teller(compare.tell, Lens.AGENT, select, play),
}
TABS = {Lens.WHY: "Why", Lens.BLINDFOLD: "Blindfold", Lens.PAIRS: "Pairs", Lens.AGENT: "Agent"}


def teller_for(state: State) -> Teller:
    teller = TELLERS[state.lens]
    if state.awaits_guess:
        asking = teller if state.lens is Lens.AGENT else teller._replace(tell=guess.tell)
        return asking._replace(tap=guess.tap, key=guess.tap)
    if state.explained is None and teller.needs_decision:
        return TELLERS[Lens.WHY]._replace(tab=teller.tab)
    if state.tour and teller.key is play:
        return teller._replace(tap=select, key=select)
    return teller


def tell(state: State, solver: Solver) -> Steps[Story]:
    told = yield from teller_for(state).tell(state, solver)
    if state.tour:
        return (yield from guide.over(told, state.tour.step, state, solver))
    if state.walk and state.lens in walks.LENSES[state.walk.kind]:
        return (yield from walks.over(told, state.walk.kind, state, solver))
    return told
