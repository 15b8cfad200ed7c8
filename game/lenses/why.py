"""The Why tab: what the agent did or faces, and what seeing each cell adds."""

from functools import partial

from explain import CELL_NAMES
from explain.report import words
from explain.report.figures import settled
from explain.sverl.methods import BY_NAME, VALUE
from explain.tictactoe.rules import is_finished, legal_moves, to_move

from ..commands import COMMANDS
from ..intents import Control
from ..picture.blocks import Alert, Block, Buttons, Note, Passage, Title
from ..solver import Solver, Steps
from ..state import choosing, playing, viewing
from ..state.history import History
from ..state.model import ALL_CELLS, OTHER, State
from . import commentary, guess, story
from .story import Decision, Story


def tell(state: State, solver: Solver) -> Steps[Story]:
    if state.explained is None:
        seat = state.settings.seat.upper()
        return story.without_numbers(
            state, "Nothing to explain yet", f"The agent plays {seat} only."
        )
    decision = yield from story.decide(state, solver, state.selected)
    result = decision.result
    chart = story.waterfall(result) if story.top_cells(result) else None
    board = story.numbered(story.bare_board(state), result.values, words.decimals(result))
    shares = []
    if state.played is None and not state.match.playing:
        board, shares = story.with_chances(board, decision.chances), [decision.chances]
    blocks = [
        Title(_title(state, decision)),
        *guess.verdict(state, result),
        *_judgement(state, decision),
        Buttons(_offers(state)),
        *(yield from _numbers(state, decision)),
        *filter(None, [chart]),
        Note("Each figure is the effect of seeing that cell, not of playing there."),
        *story.footnotes(decision.explainer, result, *shares),
    ]
    board = story.playable(story.tagged(board, {result.move: "move"}), state)
    return Story([board], blocks, _hint(state, decision), story.legend(state), result.values, chart)


def _is_opening(state: State) -> bool:
    return state.match.playing and state.history == History() and not state.awaits_answer


def _title(state: State, decision: Decision) -> str:
    if state.played is not None:
        return commentary.deed(decision.board, state.played)
    if _is_opening(state):
        return "Which cells matter to an agent?"
    return commentary.situation(decision.board)


def _judgement(state: State, decision: Decision) -> list[Block]:
    """What the rules make of the move, and whether it was this policy's."""
    name, played = story.agent_label(state), state.played
    if played is None:
        return []
    text = commentary.verdict(decision.board, played)
    if not decision.chances[played]:
        usual = CELL_NAMES[int(settled(decision.chances).argmax())]
        sighted = "" if state.seen == ALL_CELLS else "Seeing everything, "
        text += f" {sighted}{name} would have played {usual}."
    return [Alert(text.strip())]


def _numbers(state: State, decision: Decision) -> Steps[list[Block]]:
    explainer, result = decision.explainer, decision.result
    if reason := words.blank(explainer, result):
        return [Passage(reason), Buttons((yield from _other_method(state, decision)))]
    if _is_opening(state):
        invitation = f"Make a move. {story.agent_label(state)} answers, and the colours show why."
        opens = f"Let {story.agent_label(state)} move first"
        return [
            Passage(f"{invitation} From the start, {story.lead(result).lower()}"),
            Buttons([COMMANDS["turn"]._replace(name="open", label=opens)]),
        ]
    blocks: list[Block] = [story.summary(result)]
    if state.method.needs_estimate:
        yield from explainer.prepare(VALUE.name, decision.board)
        truth = explainer.explain(decision.board, VALUE.name)
        blocks.append(Alert(f"In truth, {words.claim(truth, truth.full)}."))
    return blocks


def _other_method(state: State, decision: Decision) -> Steps[list[Control]]:
    """The first that has something to show on a blank board."""
    explainer, board = decision.explainer, decision.board
    for name in explainer.methods if len(legal_moves(board)) > 1 else ():
        other = choosing.choose_method(BY_NAME[name], state)
        if name != state.method.name:
            result = (yield from story.decide_by(explainer, other, state.selected)).result
            if story.top_cells(result):
                label = f"Try {BY_NAME[name].title}: {BY_NAME[name].about}"
                return [Control("offer", label, partial(choosing.choose_method, BY_NAME[name]))]
    return []


def _offers(state: State) -> list[Control]:
    """What a player may want to do next, besides moving."""
    controls = []
    if state.match.playing and is_finished(state.history.board) and not state.walk:
        other = OTHER[state.you]
        controls.append(COMMANDS["reset"]._replace(name="again", label="Play again"))
        if state.player("policy").seat == "either":
            controls.append(Control("swap", f"Play as {other}", partial(playing.start_as, other)))
    if state.seen != ALL_CELLS:
        controls.append(Control("show", "Take the blindfold off", viewing.show_all))
    return controls


def _hint(state: State, decision: Decision) -> list[str]:
    history, name = state.history, story.agent_label(state)
    if state.seen != ALL_CELLS:
        return [f"{name} is blindfolded.", f"You are {state.you}." if state.match.playing else ""]
    if state.match.playing:
        if state.played is not None:
            its_own = state.last_mover in (None, state.player("policy").name)
            more = f"The colours explain {name}'s last move."
            if not (its_own and decision.chances[state.played]):
                more = f"How {name} sees {to_move(decision.board)}'s last move."
        elif state.awaits_answer:
            more = f"The colours explain {name}'s next move."
        else:
            more = f"{story.press(state)} a cell to play."
        return [f"You are {state.you}.", more]
    if state.played is not None:
        return [f"How {name} sees the last move."]
    cell = state.selected if state.hover.cell is None else state.hover.cell
    if cell is not None and history.allows(cell):
        return [commentary.outlook(history.board, cell)]
    return ["You play both sides.", f"The colours explain {name}'s choice."]
