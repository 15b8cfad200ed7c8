"""The Why tab: what the agent did or faces, and what seeing each cell adds.

Under it is Every move: Shapley the other way round, with one cell's effect on each move.
"""

from functools import partial

from explain import CELL_NAMES
from explain.report import words
from explain.report.figures import decimals_for, largest_first, shown, signed
from explain.report.names import cell_phrase, listing
from explain.sverl.methods import BY_NAME, SHAPLEY
from explain.tictactoe.rules import is_finished, legal_moves, to_move

from ..commands import COMMANDS, Control, open_lens
from ..picture.blocks import Alert, Block, Buttons, Note, Paragraph, Title
from ..picture.board import Legend
from ..picture.charts import Bar, BarChart
from ..solver import Pausable, Solver
from ..state import choosing, playing
from ..state.agents import MINIMAX
from ..state.history import History
from ..state.model import ALL_CELLS, OTHER, WHY, Lens, State, register
from . import commentary, content, players, review
from .content import Content, Decision


def why(state: State, solver: Solver) -> Pausable[Content]:
    """The board coloured by the chosen method, beside the same numbers in words and as a chart."""
    decision = yield from content.decide(state, solver)
    result, board, shares = decision.result, content.game_board(state), []
    if state.played is None and not state.match.playing:
        board, shares = board._replace(chances=decision.chances), [decision.chances]
    if (index := review.turning_point(state.history)) is not None:
        symbol = review.slips(state.history)[index].symbol
        board = content.with_tags(board, {state.history.moves[index]: symbol})
    blocks = [
        *_what_happened(state, decision),
        *(yield from _numbers(state, solver, decision)),
        *([content.waterfall(result)] if content.top_cells(result) else []),
        Note("Each figure is the effect of seeing that cell, not of playing there."),
        *content.footnotes(decision.explainer, result, *shares),
    ]
    board = content.playable(content.with_result(board, result), state)
    return Content([board], blocks, _hint(state, decision), result)


def _is_opening(state: State) -> bool:
    return state.match.playing and state.history == History() and not state.awaits_answer


def _what_happened(state: State, decision: Decision) -> list[Block]:
    """The top of the panel: a title, what the rules make of the move, and what to do next."""
    offers = []
    if state.seen != ALL_CELLS:
        offers.append(COMMANDS["show"]._replace(label="Take the blindfold off"))
    if state.is_small and state.method.per_move:  # A wide screen has it beside the method.
        offers.append(open_lens("moves", "See every move"))
    if _is_opening(state):
        if state.challenge:
            return [Buttons(offers)]
        label = f"Let {players.policy_label(state)} move first"
        first = [COMMANDS["challenge"], COMMANDS["turn"]._replace(name="open", label=label)]
        return [Title("Which cells matter to an agent?"), Buttons(first), Buttons(offers)]
    if state.played is None:
        return [Title(commentary.situation(decision.board)), Buttons(offers)]
    move = [Title(_title(state, decision)), Alert(_judgement(state, decision)), Buttons(offers)]
    if is_finished(state.history.board) and not state.walk:
        return [Title(review.where_it_turned(state.history)), Buttons(_after_game(state)), *move]
    return move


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
        usual = CELL_NAMES[content.likeliest_move(decision)]
        sighted = "" if state.seen == ALL_CELLS else "Seeing everything, "
        text += f" {sighted}{players.policy_label(state)} would have played {usual}."
    return text.strip()


def _after_game(state: State) -> list[Control]:
    """What a player may want to do when a game is over."""
    controls = review.go_back(state.history)
    if not state.match.playing:
        return controls
    controls.append(COMMANDS["reset"]._replace(name="again", label="Play again"))
    if state.player("policy").seat == "either" and not state.challenge:
        other = OTHER[state.match.side]
        controls.append(Control("swap", f"Play as {other}", partial(playing.choose_side, other)))
    if MINIMAX in state.history.movers and not state.challenge:
        controls.insert(1, COMMANDS["challenge"])
    return controls


def _numbers(state: State, solver: Solver, decision: Decision) -> Pausable[list[Block]]:
    """The numbers in words."""
    explainer, result, name = decision.explainer, decision.result, players.policy_label(state)
    if reason := words.blank(explainer, result):
        return [Paragraph(reason), Buttons((yield from _other_method(state, solver, decision)))]
    if _is_opening(state):
        invitation = f"Make a move. {name} answers, and the colours show why."
        return [Paragraph(f"{invitation} From the start, {content.what_matters(result).lower()}")]
    blocks: list[Block] = [content.summary(result)]
    if state.method.needs_estimate:
        truth = words.amount(result, explainer.true_value(decision.board))
        blocks.append(Alert(f"In truth, its expected score is {truth}."))
    return blocks


def _other_method(state: State, solver: Solver, decision: Decision) -> Pausable[list[Control]]:
    """For a board with no colour: a button for the first method that has something to show."""
    for name in decision.explainer.methods if len(legal_moves(decision.board)) > 1 else ():
        choose = partial(choosing.choose_method, BY_NAME[name])
        other = yield from content.decide(choose(state), solver)
        if content.top_cells(other.result):
            return [Control("offer", f"Try {BY_NAME[name].title}: {BY_NAME[name].about}", choose)]
    return []


def _hint(state: State, decision: Decision) -> list[str]:
    """The sentences over the board, which say what the colours are about."""
    history, name, move = state.history, players.policy_label(state), decision.result.move
    you = f"You are {state.match.side}." if state.match.playing else ""
    if state.seen != ALL_CELLS:
        return [f"{name} is blindfolded.", you]
    if state.played is not None:
        if move not in (None, state.played):
            return [f"The colours explain its chance of playing {CELL_NAMES[move or 0]}."]
        mover = history.movers[history.moves.index(state.played)]
        if mover == state.settings.policy and decision.chances[state.played]:
            return [you, f"The colours explain {name}'s last move."]
        return [you, f"How {name} sees {to_move(decision.board)}'s last move."]
    if state.awaits_answer:
        return [you, f"The colours explain {name}'s next move."]
    if state.match.playing:
        return [you, f"{content.press(state)} a cell to play."]
    cell = state.selected if state.hover.cell is None else state.hover.cell
    if cell is not None and history.allows(cell):
        return [commentary.outlook(history.board, cell)]
    return ["You play both sides.", f"The colours explain {name}'s choice."]


register(
    Lens(WHY, "Why", why, played_by=("tap", "digit"), walks=("mistakes", "loss"), selects_move=True)
)


def every_move(state: State, solver: Solver) -> Pausable[Content]:
    """How seeing the selected cell changes the chance of each legal move."""
    decision = yield from content.decide(state, solver)
    marks, source = decision.board, state.selected
    if source is None:
        source = largest_first(decision.result.values)[0]
    values = decision.explainer.explain(marks, SHAPLEY.name).values[source]
    digits = decimals_for(values)
    board = content.with_values(content.game_board(state), values, digits)
    board = content.with_tags(board, {source: "seen"})
    figures = [figure if marks[cell] == "." else "" for cell, figure in enumerate(board.figures)]

    moves = [move for move in largest_first(values) if marks[move] == "."]
    effects = [
        f"{verb} {listing([CELL_NAMES[m] for m in moves if shown(values[m], digits) == top])}"
        for verb, top in (
            ("favours", shown(values.max(), digits)),
            ("works against", shown(values.min(), digits)),
        )
        if top
    ]
    effect = f"most {', and most '.join(effects)}" if effects else "shifts no move"
    bars = [
        Bar(f"Playing {CELL_NAMES[m]}", 0, values[m], signed(values[m], digits), m) for m in moves
    ]
    blocks = [
        Title(f"How does seeing {CELL_NAMES[source]} sway every move?"),
        Paragraph(
            f"For {players.policy_label(state)}, seeing {cell_phrase(marks, source)} {effect}."
        ),
        BarChart(bars),
        Note("Each figure is a change in a move's probability. Before rounding, they add up to 0."),
        *map(Note, words.notes(decision.explainer, decision.result)),
        Buttons([open_lens(WHY, "Done")._replace(name="done with moves")]),
    ]
    board = board._replace(figures=figures, legend=Legend(SHAPLEY.lowers, SHAPLEY.raises))
    hint = [f"{content.press(state)} a cell to see its effects."]
    return Content([board], blocks, hint, decision.result)


register(
    Lens(
        "moves",
        "Every move",
        every_move,
        played_by=("digit",),
        under=WHY,
        key="D",
        help="Shapley for one move or every move",
        walks=("mistakes", "loss"),
        method=SHAPLEY,
    )
)
