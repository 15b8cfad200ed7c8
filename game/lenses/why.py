"""The Why tab: what the agent did, what it would do without some cells, and what each adds."""

from functools import partial

from explain import CELL_NAMES
from explain.report import words
from explain.sverl.methods import BY_NAME
from explain.tictactoe.rules import is_finished, legal_moves, to_move

from ..commands import COMMANDS, Control, offered, open_lens
from ..picture.blocks import Alert, Block, Buttons, Heading, Paragraph, Title
from ..solver import Pausable, Solver
from ..state import choosing, playing
from ..state.agents import MINIMAX
from ..state.history import History
from ..state.model import ALL_CELLS, OTHER, WHY, Match, State
from ..state.records import Lens
from . import commentary, content, hiding, players, review
from .content import Content, Decision

EXAMPLE = Match(History("....O.X.X"), playing=False)


def why(state: State, solver: Solver) -> Pausable[Content]:
    """The board coloured by the chosen method, beside what those colours come to."""
    decision = yield from content.decide(state, solver)
    result, board, shares = decision.result, content.game_board(state), []
    if not state.match.playing and not is_finished(state.history.board):
        board, shares = board._replace(chances=decision.chances), [decision.chances]
    if (index := review.turning_point(state.history)) is not None:
        symbol = review.blunders(state.history)[index].symbol
        board = content.with_tags(board, {state.history.moves[index]: symbol})
    if _is_opening(state):
        blocks = yield from _welcome(state, solver)
    elif state.reply_is_due:  # The reasons come with the move.
        blocks = what_happened(state, decision)
    else:
        blocks = [
            *what_happened(state, decision),
            *(yield from hiding.story(state, decision)),
            *(yield from _numbers(state, solver, decision)),
            *content.footnotes(decision.explainer, result, *shares),
        ]
    return Content([content.with_result(board, result)], blocks, _hint(state, decision), result)


def what_happened(state: State, decision: Decision) -> list[Block]:
    """The top of the panel: the move, what the rules make of it, and what to do next."""
    if state.played is None:
        return [Heading(commentary.situation(decision.board))]
    move: list[Block] = [Heading(_title(state, decision)), Alert(_judgement(state, decision))]
    if is_finished(state.history.board):
        return [Heading(review.where_it_turned(state)), Buttons(_after_game(state)), *move]
    return move


def _is_opening(state: State) -> bool:
    is_new = state.match.playing and state.history == History() and not state.awaits_answer
    return is_new and state.seen == ALL_CELLS


def _welcome(state: State, solver: Solver) -> Pausable[list[Block]]:
    """Says what the game is, with one worked example."""
    name, example = players.policy_label(state), list[Block]()
    if "O" in state.marks:
        decision = yield from content.decide(playing.with_match(EXAMPLE, state), solver)
        kept = yield from hiding.habit_by_sight(decision)
        if hidden := hiding.fewest_that_matter(decision, kept):
            lead = "An example: you threaten the bottom row."
            example = hiding.picture(decision, hidden, kept, lead)
    title = Title("Tic-Tac-Toe that explains itself")
    text = Paragraph(f"Play {name}, the computer. The colours show which cells it needs to see.")
    if state.is_small:
        ways_on = [*offered("phone's opening", state), *offered("opening", state)]
        return [title, text, Buttons(ways_on), *example]
    return [title, text, *example, Buttons(offered("opening", state))]


def _title(state: State, decision: Decision) -> str:
    """Describes the move that was played or, if Shapley explains another, names that one."""
    played, explained = state.played, decision.result.move
    assert played is not None
    if explained is None or explained == played:
        return commentary.describe_move(decision.board, played)
    return f"What would make it play {CELL_NAMES[explained]}, and not {CELL_NAMES[played]}?"


def _judgement(state: State, decision: Decision) -> str:
    """What the rules make of the move, and the policy's own choice if it would never play that."""
    assert state.played is not None
    text = commentary.verdict(decision.board, state.played)
    if not decision.chances[state.played]:
        usual = CELL_NAMES[decision.usual_moves[0]]
        sighted = "" if state.seen == ALL_CELLS else "Seeing everything, "
        text += f" {sighted}{players.policy_label(state)} would have played {usual}."
    return text.strip()


def _after_game(state: State) -> list[Control]:
    """What a player may want to do when a game is over."""
    controls = review.go_back(state)
    if not state.match.playing:
        return controls
    controls.append(COMMANDS["reset"]._replace(name="again", label="Play again"))
    if state.player("policy").seat == "either":
        other = OTHER[state.match.side]
        controls.append(Control("swap", f"Play as {other}", partial(playing.choose_side, other)))
    if MINIMAX in state.history.movers and not state.underway:  # It cannot be beaten as it is.
        controls += offered("opening", state)
    return controls


def _numbers(state: State, solver: Solver, decision: Decision) -> Pausable[list[Block]]:
    """The numbers in words, and as a waterfall."""
    explainer, result = decision.explainer, decision.result
    if reason := words.blank(explainer, result):
        return [Paragraph(reason), Buttons((yield from _other_method(state, solver, decision)))]
    blocks: list[Block] = [content.summary(result)]
    if state.method.needs_estimate:
        truth = words.amount(result, explainer.true_value(decision.board))
        blocks.append(Alert(f"In truth, its expected score is {truth}."))
    if state.is_small and state.method.per_move:  # A wide screen has it beside the method.
        blocks.append(Buttons([open_lens("moves", "See every move")]))
    return [*blocks, content.waterfall(result)]


def _other_method(state: State, solver: Solver, decision: Decision) -> Pausable[list[Control]]:
    """For a board with no colour: a button for the first method that has something to show."""
    for name in decision.explainer.methods if len(legal_moves(decision.board)) > 1 else ():
        choose = partial(choosing.choose_method, BY_NAME[name])
        other = yield from content.decide(choose(state), solver)
        if content.top_cells(other.result):
            return [Control("offer", f"Try {BY_NAME[name].title}: {BY_NAME[name].about}", choose)]
    return []


def _hint(state: State, decision: Decision) -> list[str]:
    """The sentences under the headline, which say what decision is explained."""
    history, name = state.history, players.policy_label(state)
    you = f"You are {state.match.side}." if state.match.playing else ""
    if state.seen != ALL_CELLS:
        return [f"{name} is blindfolded.", you]
    if not state.match.playing and not is_finished(history.board):
        cell = state.selected if state.hover.cell is None else state.hover.cell
        is_move = cell is not None and history.allows(cell)
        return [commentary.outlook(history.board, cell or 0) if is_move else "You play both sides."]
    if state.played is None:
        return [you, "" if state.awaits_answer else f"{content.press(state)} a cell to play."]
    mover = history.movers[history.moves.index(state.played)]
    if mover == state.settings.policy and decision.chances[state.played]:
        return [you, f"The faint {to_move(decision.board)} is {name}'s last move."]
    return [you, f"How {name} sees {to_move(decision.board)}'s last move."]


LENS = Lens(WHY, "Why", why, played_by=("tap", "digit"), selects_move=True)
