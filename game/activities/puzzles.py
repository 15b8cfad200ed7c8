"""Puzzles: hide one or two cells from the agent, and lower its score as far as you can.

The damage of hiding the cells S is v(N) − v(N without S), in the game of global SVERL-P.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

from explain import Explanation
from explain.report import words
from explain.report.names import cell_phrase
from explain.sverl.methods import SVERL_GLOBAL
from explain.tictactoe.rules import to_move

from ..commands import COMMANDS, Control, SolverAction
from ..lenses import commentary, content, content_of, hiding, players
from ..lenses.content import Content, Decision
from ..picture.blocks import Block, Buttons, Choices, Heading, Note, Paragraph, Stars, Title
from ..picture.board import Board
from ..picture.charts import Bar, BarChart
from ..solver import Pausable, Solver
from ..state import activity, choosing, playing, viewing
from ..state.model import ALL_CELLS, OTHER, PAIRS, WHY, Action, Match, State
from ..state.records import Activity, Fields
from ..state.spelling import is_on, read_cells, read_count, spell

# fmt: off
BOARDS = dict(enumerate([
    "....O.X.X", "....O..XX", "....X..XO", "..XXO.O.X",  # The strongest cell is the best to hide.
    "....OXX..", "....OX.X.", "..XOOXX..", "..X.O.XOX",  # The two strongest are nearly the best.
    "..O.OXXOX", "..X.O.X.O", "....OXXXO", ".....OOXX",  # Alone, the strongest does no damage.
], start=1))
# fmt: on
"""Links and the record of stars use these numbers, so they must not change."""
LAST_WITH_ONE_CELL = 4
TOLERANCE = 1e-9
PRAISE = "Not this time", "Some damage", "Close to the best", "The best there is"
PICKING, VERDICT, EXPLORING = "picking", "verdict", "exploring"


class Progress(NamedTuple):
    """Which puzzle is on the board. The picks are the cells under the blindfold."""

    number: int
    """0 for one that the user has made."""
    budget: int
    """How many cells are to be hidden."""
    stage: str = PICKING


def damage(result: Explanation, hidden: Sequence[int]) -> float:
    """How far the agent's score falls without these cells."""
    return float(result.full - result.game[viewing.seeing_all_but(hidden)])


def best_picks(result: Explanation, budget: int) -> tuple[int, ...]:
    """The cells whose hiding does the most damage. Of equal sets, the first in reading order."""
    return max(combinations(range(9), budget), key=lambda cells: round(damage(result, cells), 9))


def stars(result: Explanation, picks: Sequence[int]) -> int:
    """Three for the best damage, two for two thirds of it, and one for a third."""
    done, best = damage(result, picks), damage(result, best_picks(result, len(picks)))
    needed = [best - max(best, 0) * thirds / 3 for thirds in range(3)]
    return sum(done >= each - TOLERANCE for each in needed)


# Actions


def start(number: int, state: State) -> State:
    """Opens one of the twelve, under the settings of a new game."""
    budget = 1 if number <= LAST_WITH_ONE_CELL else 2
    screen = playing.set_up(BOARDS[number], activity.fresh(state))
    return activity.enter(PUZZLE, Progress(number, budget), screen, state)


def _start_next(state: State) -> State:
    """Opens the puzzle after this one or, failing that, the first with the fewest stars."""
    number = _progress(state).number if state.progress_in(PUZZLE) else 0
    if not 0 < number < len(BOARDS):
        return start(min(BOARDS, key=partial(_stars_won, state=state)), state)
    return start(number + 1, state)


def _set(budget: int, state: State) -> State:
    """Makes the explained position a puzzle, for the agent and the settings on screen."""
    if (index := state.decision) is None:
        raise ValueError("The agent has no turn here, so there is no puzzle.")
    match = Match(state.history.cut_at(index), playing=False, side=state.match.side)
    screen = choosing.choose_method(SVERL_GLOBAL, playing.with_match(match, state))
    screen = replace(screen, lens_name=WHY, seen=ALL_CELLS)
    return activity.enter(PUZZLE, Progress(0, budget), screen, state)


def _make(solver: Solver, state: State) -> Pausable[State]:
    """The budget is two if that many cells are hidden now, or if no one cell does any damage."""
    result = (yield from content.decide(_set(1, state), solver)).result
    needs_two = len(state.hidden_cells) > 1 or damage(result, best_picks(result, 1)) < TOLERANCE
    return _set(2 if needs_two else 1, state)


def _pick(cell: int, state: State) -> State:
    """Picks a cell, or drops it. One pick too many starts anew."""
    picks = set(state.hidden_cells) ^ {cell}
    return viewing.hide_only(picks if len(picks) <= _progress(state).budget else [cell], state)


def _commit(solver: Solver, state: State) -> Pausable[State]:
    result, number = (yield from content.decide(state, solver)).result, _progress(state).number
    won = {f"puzzle{number}stars{stars(result, state.hidden_cells)}"} if number else set()
    return _at(VERDICT, replace(state, achieved=state.achieved | won))


def _reset(state: State) -> State:
    number, _, stage = _progress(state)
    if stage == EXPLORING:
        return start(number, state) if number else playing.reset(state)
    return _at(PICKING, viewing.hide_only((), state))


def _play_on(state: State) -> State:
    """The agent makes its move, blindfolded, and the user has the other side."""
    return playing.with_match(Match(state.history, side=OTHER[to_move(state.history.board)]), state)


def _see_pairs(cell: int, state: State) -> State:
    return viewing.select(cell, viewing.choose_lens(PAIRS, state))


def _press(cell: int, state: State) -> Action | None:
    action = {PICKING: _pick, VERDICT: viewing.select}.get(_progress(state).stage)
    return action and partial(action, cell)


def _check(before: State, after: State) -> State:
    """Until the picks are committed, nothing else may change: it could give the result away."""
    is_picking = _progress(before).stage == PICKING
    if before.progress_in(PUZZLE) == after.progress_in(PUZZLE):
        if not is_picking:
            return after if activity.is_same_screen(before, after) else _at(EXPLORING, after)
        is_allowed = activity.is_same_screen(before, replace(after, seen=before.seen))
    else:
        is_allowed = not (is_picking and activity.builds_on(before, after))
    if not is_allowed:
        raise ValueError("Choose what to hide first, or leave the puzzle.")
    return after


def _progress(state: State) -> Progress:
    return Progress(*state.progress_in(PUZZLE))


def _at(stage: str, state: State) -> State:
    return activity.advance(_progress(state)._replace(stage=stage), state)


def _stars_won(number: int, state: State) -> int:
    return max(n for n in range(4) if not n or f"puzzle{number}stars{n}" in state.achieved)


# What is shown

NEXT = Control("next puzzle", "Next puzzle", _start_next)
AGAIN = Control("puzzle again", "Try again", _reset)


def _content(state: State, solver: Solver) -> Pausable[Content]:
    number, budget, stage = _progress(state)
    if stage == EXPLORING:
        ways_on = [COMMANDS["leave"], *([AGAIN] if number else []), NEXT]
        return (yield from content_of(state, solver)).with_header(Buttons(ways_on))
    decision, picks = (yield from content.decide(state, solver)), state.hidden_cells
    headline = f"Puzzle {number} of {len(BOARDS)}" if number else "Puzzle"
    if stage == PICKING:
        board = Board(decision.board, tags=dict.fromkeys(picks, "hide"), ringed=picks)
        cells = "one cell" if budget == 1 else "two cells"
        blocks = _task(state, decision, cells)
        hint = f"{content.press(state)} {cells} to hide."
        label = f"Hide {content.cells_phrase(None, picks)}" if picks else "Hide…"
        commit = Control("commit", label, SolverAction(_commit), enabled=len(picks) == budget)
        bar = [COMMANDS["leave"], commit._replace(lit=commit.enabled)]
    else:
        chances = decision.explainer.partial_policy(decision.board, state.seen)
        board = Board(decision.board, chances=chances, covered=picks)
        blocks, hint = (yield from _verdict(state, decision)), "% is how often it now plays there."
        bar = [COMMANDS["leave"], AGAIN, NEXT._replace(label="Next", lit=True)]
    board = content.with_result(board, decision.result)
    return Content([board], blocks, [hint], decision.result, headline, bar=bar)


def _task(state: State, decision: Decision, cells: str) -> list[Block]:
    moves = decision.usual_moves
    habit = commentary.habit(decision.board, moves)
    plan = {"blocks": "block this threat", "takes the win at once": "take this win"}.get(habit)
    plan = plan or (f"play {commentary.either(moves)}" if len(moves) < 5 else "move next")
    will = "will" if decision.chances[moves].sum() > 1 - TOLERANCE else "will most likely"
    return [
        Title(f"{players.policy_label(state)} {will} {plan}."),
        Paragraph(f"Hide {cells} from it, and make it fail."),
        Note(
            f"It plays {to_move(decision.board)}, and will have to guess what is hidden for the "
            "rest of the game. The colours show how much it needs to see each cell."
        ),
        *map(Note, words.caveats(decision.result)),
    ]


def _verdict(state: State, decision: Decision) -> Pausable[list[Block]]:
    kept = yield from hiding.habit_by_sight(decision)
    result, picks = decision.result, state.hidden_cells
    won = stars(result, picks)
    best = picks if won == 3 else best_picks(result, len(picks))

    def score(label: str, hidden: Sequence[int]) -> Bar:
        worth = float(result.game[viewing.seeing_all_but(hidden)])
        return Bar(label, 0, worth, words.amount(result, worth))

    bars = [
        score("Seeing all nine", ()),
        score(hiding.without(None, picks), picks),
        score(f"Best: {content.cells_phrase(None, best)}", best),
    ]
    lesson = _why_not_alone(decision, best)
    weaker = min(best, key=result.values.item)
    pairs = Control(PAIRS, "See the pairs", partial(_see_pairs, weaker))
    controls = [Control("play on", "Play on", _play_on), COMMANDS["share"]._replace(name="hand in")]
    return [
        Stars(won, PRAISE[won]),
        *hiding.picture(decision, picks, kept),
        Paragraph(_what_it_costs(result, picks, best, kept[state.seen] > kept[-1] - TOLERANCE)),
        BarChart(bars, "Its average score"),
        Paragraph(lesson),
        Buttons([pairs, *controls] if lesson else controls),
        Note(words.units(result)),
    ]


def _what_it_costs(
    result: Explanation, picks: Sequence[int], best: Sequence[int], keeps_its_move: bool
) -> str:
    if damage(result, best) < TOLERANCE:
        return "No choice lowers its average score here:"
    if damage(result, picks) < TOLERANCE:
        return "That does it no harm, as its average score shows:"
    cause = "It goes wrong later in the game, and" if keeps_its_move else "So"
    return f"{cause} its average score falls:"


def _why_not_alone(decision: Decision, best: Sequence[int]) -> str:
    """The lesson of a puzzle in which the strongest cell does damage only with another."""
    result, top = decision.result, hiding.strongest(decision)[0]
    if top not in best or not abs(damage(result, [top])) < TOLERANCE < damage(result, best):
        return ""
    strongest, other = (cell_phrase(decision.board, c) for c in sorted(best, key=top.__ne__))
    return (
        f"Hiding {strongest} alone does nothing, because {other} gives it away. What a cell is "
        "worth depends on what else is seen. That is why a Shapley value is a mean over coalitions."
    )


def _list(state: State) -> list[Block]:
    current = state.progress_in(PUZZLE)[:1]
    controls = [
        Control(
            f"puzzle {number}",
            str(number),
            partial(start, number),
            lit=(number,) == current,
            stars=_stars_won(number, state),
            spoken=f"Puzzle {number}",
        )
        for number in BOARDS
    ]
    return [
        Heading("Puzzles: make Minimax fail"),
        Choices("", "Hide one cell from it.", controls[:4]),
        Choices("", "Hide two.", controls[4:8]),
        Choices("", "Hide two, where the colours are not enough.", controls[8:]),
    ]


# Links


def _write(state: State) -> tuple[State, Fields]:
    number, budget, stage = _progress(state)
    if stage == EXPLORING:
        return activity.dismiss(state), {}
    fields = {"hide": spell(*state.hidden_cells), "verdict": "on" if stage == VERDICT else ""}
    if number:
        return activity.fresh(state), {"puzzle": str(number), **fields}
    screen = playing.take_free_side(
        playing.with_match(state.match._replace(playing=True), activity.dismiss(state))
    )
    return screen, {"budget": str(budget), **fields}


def _read(screen_of: Callable[[Fields], State], fields: Fields) -> State:
    state = screen_of(fields | {"hide": ""})
    if "puzzle" in fields:
        state = start(read_count("puzzle", fields["puzzle"], 1, len(BOARDS)), state)
    else:
        budget = read_count("budget", fields.get("budget", ""), 1, 2)
        state = _set(budget, playing.choose_mode(False, state))
    picks, budget = set(read_cells(fields.get("hide", ""))), _progress(state).budget
    is_committed = is_on("verdict", fields.get("verdict", "off"))
    if len(picks) > budget or (is_committed and len(picks) < budget):
        raise ValueError(f"Its puzzle is to hide {budget}, but it hides {len(picks)}.")
    return _at(VERDICT if is_committed else PICKING, viewing.hide_only(picks, state))


PUZZLE = Activity(
    "puzzle",
    _content,
    _check,
    ("puzzle", "budget", "verdict"),
    _write,
    _read,
    offers={
        "opening": Control("try puzzle", "Try a puzzle", _start_next, note="make Minimax fail"),
        "blindfold": Control("make puzzle", "Make it a puzzle", SolverAction(_make)),
    },
    sections={"challenge": _list},
    press=_press,
    reset=_reset,
)
