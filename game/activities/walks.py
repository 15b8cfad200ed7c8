"""Walks: visits to a policy's mistakes, to a game that it loses, or to where two agents differ."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from explain import CELL_NAMES
from explain.report import verdicts
from explain.sverl.refusals import one_of
from explain.tictactoe.rules import EMPTY_BOARD, to_move

from ..commands import COMMANDS, Control, SolverAction
from ..lenses import commentary, content, content_of
from ..lenses.content import Content
from ..picture.blocks import Alert, Buttons, Heading
from ..solver import Pausable, Solver
from ..state import activity, playing, viewing
from ..state.history import UNKNOWN, History
from ..state.model import AGENT, COMPARE, OTHER, WHY, Match, State
from ..state.records import Activity, Fields

TITLES = {"mistakes": "Mistakes", "differences": "Differences", "loss": "How to beat it"}
"""By the kind of walk, which is all of a walk's progress: its place is the board on screen."""
NOWHERE_TO_GO = {
    "mistakes": "It makes no mistakes",
    "differences": "They never play differently",
    "loss": "Nobody can beat it",
}


class Route(NamedTuple):
    """The positions that a walk visits, for the agents and the settings as they are now."""

    boards: list[str]
    place: int | None
    """The index of the one that is on the board, if one is."""
    lost_game: Match | None
    """For a walk through a lost game: that game, with the user on the winning side."""


def go(kind: str, step: int, solver: Solver, state: State) -> Pausable[State]:
    """Goes to the next position (1) or the previous one (−1). A new walk starts at its first."""
    screen = state
    if not _suits_lens(kind, state):
        screen = viewing.choose_lens(COMPARE if kind == "differences" else WHY, state)
    boards, place, lost_game = yield from _route(kind, solver, screen)
    if not boards:
        raise ValueError(f"{NOWHERE_TO_GO[kind]}.")
    if place is None and not lost_game and state.history.start in boards:
        place = boards.index(state.history.start)  # The user has played on from there.
    is_new = place is None or state.progress_in(WALK) != (kind,)
    index = 0 if is_new else ((place or 0) + step) % len(boards)
    match = Match(History(boards[index]), False, state.match.side)
    if lost_game:
        match = lost_game._replace(history=lost_game.history.go_to(index))
    return activity.enter(WALK, (kind,), playing.with_match(match, screen), state)


def _suits_lens(kind: str, state: State) -> bool:
    explains_board = state.lens.has_position and state.lens_name != AGENT
    return explains_board and state.lens.compares == (kind == "differences")


def _route(kind: str, solver: Solver, state: State) -> Pausable[Route]:
    history, lost_game = state.history, None
    if kind == "loss":
        lost_game = yield from _lost_game(solver, state)
        boards = list(lost_game.history.boards) if lost_game.history.moves else []
    elif kind == "differences":
        boards = [board for board, _ in (yield from solver.comparison(state)).disagreements()]
    else:
        explainer = yield from solver.explainer(state)
        costly = [board for board, _ in explainer.mistakes()]
        yield None
        boards = list(dict.fromkeys([*costly, *explainer.blunders()]))
    has_played_on = history.moves and history.start != EMPTY_BOARD
    is_on_route = history.board in boards and not has_played_on
    return Route(boards, boards.index(history.board) if is_on_route else None, lost_game)


def _lost_game(solver: Solver, state: State) -> Pausable[Match]:
    """The policy's likeliest lost game against the worst case. It has no moves if there is none."""
    worst, history = (yield from solver.explainer(state)).worst_case(), History()
    for cell in map(CELL_NAMES.index, worst.line):
        is_policy = to_move(history.board) == worst.side
        history = history.then(cell, state.settings.policy if is_policy else UNKNOWN)
    return Match(history, side=OTHER[worst.side])


def _check(before: State, after: State) -> State:
    """A lost game is one agent's, so it ends with that agent. Undo can end any walk."""
    if not (after.underway and after.progress_in(WALK)):
        return after
    if after.progress_in(WALK) == ("loss",) and before.settings.policy != after.settings.policy:
        return activity.leave_and(partial(viewing.choose_lens, AGENT), after)
    is_home = after.match == after.underway.home.match and after.match in before.undo_stack
    return activity.leave(after) if is_home else after


def _content(state: State, solver: Solver) -> Pausable[Content]:
    """The lens's content under a header. That stays if the user plays on, as the way back."""
    shown, (kind,) = (yield from content_of(state, solver)), state.progress_in(WALK)
    if not _suits_lens(kind, state) or not state.marks:
        return shown
    boards, place, lost_game = yield from _route(kind, solver, state)
    explainer, board = (yield from solver.explainer(state)), state.history.board
    title, text = TITLES[kind] if boards else NOWHERE_TO_GO[kind], ""
    has_previous = has_next = bool(boards)
    if place is not None and lost_game:
        title += f": move {place} of {len(boards) - 1}"
        text, has_previous, has_next = _winners_move(state), place > 0, place < len(boards) - 1
    elif place is not None:
        title = f"{title.removesuffix('s')} {place + 1:,} of {len(boards):,}"
        if mistake := kind == "mistakes" and (explainer.mistake(board) or explainer.blunder(board)):
            tags: dict[int | None, str] = {mistake.played: "worse", mistake.better: "better"}
            shown = shown._replace(boards=[content.with_tags(each, tags) for each in shown.boards])
            text = verdicts.mistake(mistake)
    controls = [
        _control("previous", "Previous", kind, -1)._replace(enabled=has_previous),
        _control("onward", "Next", kind)._replace(enabled=has_next),
        COMMANDS["leave"]._replace(label="Done"),
    ]
    return shown.with_header(Heading(title), Buttons(controls), Alert(text))


def _winners_move(state: State) -> str:
    """Describes the last move if it was the winner's. The panel describes the agent's own moves."""
    history = state.history
    if not history.at or to_move(history.board) == state.match.side:
        return ""
    last = history.at - 1
    return f"{commentary.describe_move(history.boards[last], history.moves[last])}."


def _control(name: str, label: str, kind: str, step: int = 1) -> Control:
    return Control(name, label, SolverAction(partial(go, kind, step)))


def _read(screen_of: Callable[[Fields], State], fields: Fields) -> State:
    kind, screen = one_of("walk", fields["walk"], list(TITLES)), screen_of(fields)
    home = playing.take_free_side(replace(screen, match=Match()))
    return activity.enter(WALK, (kind,), screen, home)


WALK: Activity = Activity(
    "walk",
    _content,
    _check,
    ("walk",),
    lambda state: (activity.dismiss(state), {"walk": state.progress_in(WALK)[0]}),
    _read,
    offers={
        "agent that can lose": _control("lost", TITLES["loss"], "loss"),
        "agent that errs": _control("mistake", TITLES["mistakes"], "mistakes")._replace(
            keys="W", help="The policy's next mistake"
        ),
        "agents that differ": _control("differences", "Where they differ most", "differences"),
    },
    gives_back=("match",),
    reset=partial(activity.leave_and, playing.reset),
)
