"""The tour: eight live positions, each of which asks for one action.

A step's words have gaps, which are filled with the figures on screen.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from explain import CELL_NAMES
from explain.report.figures import percent, signed

from ..commands import COMMANDS, Control
from ..lenses.content import Content, decide, press
from ..picture.blocks import Alert, Block, Buttons, Heading, Paragraph
from ..picture.charts import BarChart, ColumnChart
from ..solver import Pausable, Solver
from ..state import activity, choosing, playing, viewing
from ..state.model import BLINDFOLD, PAIRS, Action, State
from ..state.records import Activity, Fields
from ..state.spelling import read_count

A1, B1, C1 = 6, 7, 8


class Progress(NamedTuple):
    """The step, counted from 1, and the cell that the user last pressed in it."""

    number: int
    pressed: int | None = None


class Step(NamedTuple):
    """A screen, the action that the user is asked to take on it, and what is said of both."""

    title: str
    action: Action
    before: str
    request: str
    """What to do: the label of the step's button, if it has one."""
    after: str
    board: str = "....O.X.X"
    screen: dict[str, Any] = {}  # noqa: RUF012  It is never changed.
    """The fields of `State` in which the step differs from a new game."""
    has_chart: bool = True
    """Whether the lens's chart is shown. It waits for the step that says what it means."""
    has_button: bool = True
    """Whether a button makes the action. Otherwise a tap on a cell does."""

    def start(self, state: State) -> State:
        """The screen before the action."""
        return replace(playing.set_up(self.board, activity.fresh(state)), **self.screen)


STEPS = (
    Step(
        "Hide a cell",
        partial(viewing.toggle_seen, A1),
        "Minimax, a perfect player, has O and must block on b1. A win scores +1, a draw 0 and a "
        "loss −1. Its opponents sometimes slip, so from here it scores {score} on average.",
        "{press} the X on a1 to hide it.",
        "Now Minimax has to guess what is on a1, going by its past games. It blocks only {blocks} "
        "of the time, and its average score falls to {score}.",
        screen={"lens_name": BLINDFOLD},
        has_button=False,
        has_chart=False,
    ),
    Step(
        "Hide them all",
        viewing.toggle_all_seen,
        "How well does Minimax do when it sees nothing at all?",
        "Hide all",
        "Blind, it knows only which moves are legal. It blocks just {blocks} of the time and "
        "scores {score}. So seeing the board is worth {gap}. How much of that does each cell earn?",
        screen={"lens_name": BLINDFOLD},
    ),
    Step(
        "A cell's fair share",
        partial(viewing.toggle_seen, A1),
        "Blind, Minimax scores {score}. What does one cell add?",
        "{press} the X on a1 to show it.",
        "Each bar is what seeing a1 adds when 0, 1, … 8 other cells are in sight. Alone it adds "
        "{alone}. The bars' mean, {a1}, is a1's fair share: its Shapley value.",
        screen={"lens_name": BLINDFOLD, "seen": 0},
        has_button=False,
    ),
    Step(
        "The shares add up",
        partial(viewing.select, C1),
        "Each cell shows its share of the score, a method called SVERL-P. The deeper the teal, the "
        "more it helps to see that cell. Striped pink would mean that seeing it hurts.",
        "{wrong}Which cell mirrors a1? {press} it.",
        "Cells that play the same part get equal shares, here {c1}. That rule is called symmetry. "
        "All nine add up to {gap}, the whole gain from seeing. That one is called efficiency.",
        has_button=False,
    ),
    Step(
        "The move, or the score?",
        choosing.next_family,
        "A new board, and a new method. The one named Shapley shares out a move's chance: seeing "
        "lifts the winning c1 from {least} to {most}. A pink cell makes that move less likely.",
        "Share out the score again",
        "This is SVERL-P again. Seeing adds {gap} to the score, as all three moves win in the end. "
        "Both are Shapley values: one says what drives a move, the other whether it matters.",
        board="XOO.X.OX.",
        screen={"chosen_method": "shapley"},
    ),
    Step(
        "All moves, or just one?",
        choosing.toggle_global,
        "So far a hidden cell stayed hidden to the end of the game, which is called global. So "
        "even on the empty board seeing is worth {gap}, for the threats that will appear later.",
        "Local: hide them for one move",
        "Hidden for the first move alone, the cells hardly matter: seeing is worth {gap}. Any "
        "first move will do, if Minimax can see from then on.",
        board=".........",
    ),
    Step(
        "Guessing what is hidden",
        partial(choosing.next_choice, "hidden"),
        "Minimax guesses hidden cells from its past games, which makes a1 worth {a1}.",
        "Treat all boards as equally likely",
        "Now a1 is worth {a1} and b1 {b1}: change the guess, and the shares change.",
    ),
    Step(
        "Better together",
        partial(viewing.toggle_lens, PAIRS),
        "One X on the bottom row is no threat, but two are.",
        "Show pairs",
        "Seen together, a1 and c1 add {pair} more, on average, than they do apart. (Only by chance "
        "is that also a1's share.) Finish takes you back to your own game.",
    ),
)


def go_to(number: int, state: State) -> State:
    """Goes to a step, counted from 1. Past the last one, the user has their own screen back."""
    if number > len(STEPS):
        return activity.leave(state)
    return activity.enter(TOUR, Progress(number), STEPS[number - 1].start(state), state)


def _toggle(state: State) -> State:
    return activity.leave(state) if state.progress_in(TOUR) else go_to(1, state)


def _press(cell: int, state: State) -> State:
    """Notes the press, since the keyboard's focus selects cells too."""
    if state.lens.press:
        return state.lens.press(cell, state)
    progress = Progress(*state.progress_in(TOUR))._replace(pressed=cell)
    return activity.advance(progress, viewing.select(cell, state))


def _check(_before: State, after: State) -> State:
    """Refuses any screen of which the step's words would be untrue."""
    for number in after.progress_in(TOUR)[:1]:
        start = STEPS[number - 1].start(after)
        allowed = start, STEPS[number - 1].action(start)
        if not any(activity.is_same_screen(after, each) for each in allowed):
            raise ValueError("That is not part of this step. Leave the tour to play freely.")
    return after


def _content(state: State, solver: Solver) -> Pausable[Content]:
    """A step's board and chart, with the tour's words in place of the lens's own."""
    number, pressed = Progress(*state.progress_in(TOUR))
    step = STEPS[number - 1]
    start = step.start(state)
    goal = step.action(start)
    only_selects = activity.is_same_screen(start, goal)
    done = pressed == goal.selected if only_selects else activity.is_same_screen(state, goal)
    # Any cell can be selected, but the chart must stay the one that the words are about.
    shown = yield from state.lens.content(goal if done else start, solver)
    explainer, board, result, *_ = yield from decide(goal if done else start, solver)
    figures = {
        "press": press(state),
        "wrong": "" if pressed is None else f"Not {CELL_NAMES[pressed]}. ",
        "blocks": percent(explainer.partial_policy(board, state.seen)[B1]),
        "score": signed(result.game[state.seen]),
        "gap": signed(result.full - result.baseline),
        "least": percent(result.baseline),
        "most": percent(result.full),
        "alone": signed(result.gains_by_size(A1)[0]),
        "pair": signed(result.interactions()[A1, C1]),
        **{CELL_NAMES[cell]: signed(result.values[cell]) for cell in (A1, B1, C1)},
    }
    text = step.after if done else step.before
    blocks: list[Block] = [Heading(step.title), Paragraph(text.format(**figures))]
    if not done:
        request = step.request.format(**figures)
        button = Buttons([Control("step", request, step.action)])
        blocks.append(button if step.has_button else Alert(request))
    if step.has_chart:
        blocks += [block for block in shown.blocks if isinstance(block, BarChart | ColumnChart)]
    onward = "Next" if number < len(STEPS) else "Finish"
    bar = [
        COMMANDS["leave"],
        Control("previous", "Back", partial(go_to, number - 1), enabled=number > 1),
        Control("next", onward, partial(go_to, number + 1), lit=True),
    ]
    hint = [f"Tour, step {number} of {len(STEPS)}."]
    return shown._replace(blocks=blocks, hint=hint, bar=bar, panel_in_sight=0)


def _write(state: State) -> tuple[State, Fields]:
    return activity.leave(state), {"tour": str(state.progress_in(TOUR)[0])}


def _read(screen_of: Callable[[Fields], State], fields: Fields) -> State:
    return go_to(read_count("tour", fields["tour"], 1, len(STEPS)), screen_of(fields))


_TAKE = Control("take tour", "Take the tour", partial(go_to, 1))
TOUR = Activity(
    "tour",
    _content,
    _check,
    ("tour",),
    _write,
    _read,
    link_opens="It opens this step of the tour, from its start.",
    offers={
        "menu": Control("tour", "Tour", _toggle, "T", "Take the tour"),
        "help": _TAKE,
        "phone's opening": _TAKE,
    },
    press=lambda cell, state: partial(_press, cell),
)
