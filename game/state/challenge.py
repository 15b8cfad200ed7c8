"""Actions for the challenge: find a mystery agent's blind spot, and then beat it."""

from dataclasses import replace

from explain.tictactoe.agents import MYSTERIES
from explain.tictactoe.minimax import FLAWS
from explain.tictactoe.rules import EMPTY_BOARD

from . import choosing, playing, viewing
from .history import USER
from .model import ALL_CELLS, ANSWER, CHALLENGE_LENSES, OPENING, OTHER, WHY, Challenge, Match, State


def start(number: int, state: State) -> State:
    """Starts a game against a mystery agent, with the usual settings and colours."""
    state = choosing.choose_preset(OPENING, choose_agent(number, state))
    return play_on(replace(state, seen=ALL_CELLS, guessing=False, dialog=""))


def choose_agent(number: int, state: State) -> State:
    """Makes a mystery agent the policy. If it is the latest one, the user's progress stays."""
    challenge = state.latest_challenge
    if not challenge or challenge.number != number:
        challenge = Challenge(list(MYSTERIES)[number - 1])
    state = choosing.choose_player("policy", challenge.agent, state)
    return replace(state, latest_challenge=challenge)


def start_next(state: State) -> State:
    """Goes back to a challenge that was left unfinished, or on to the next that is not done."""
    first = state.latest_challenge.number if state.latest_challenge else 1
    if state.challenge:
        first += 1
    numbers = sorted(FLAWS, key=lambda number: (number in state.done, number < first))
    return start(numbers[0], state)


def play_on(state: State) -> State:
    """Starts a new game as X, the side from which every mystery agent can be beaten."""
    return viewing.choose_lens(WHY, playing.with_match(Match(), playing.reset(state)))


def pick(cell: int, state: State) -> State:
    """Picks a cell as part of the blind spot, or drops it. One off the line starts anew."""
    assert state.challenge
    picked = set() if state.challenge.is_checked else set(state.challenge.picked)
    progress = state.challenge._replace(picked=tuple(sorted(picked ^ {cell})), is_checked=False)
    if progress.picked and not progress.suspect:
        progress = progress._replace(picked=(cell,))
    return _with_progress(progress, state)


def check(state: State) -> State:
    """Checks what was picked. If it is the blind spot, a position that shows it opens."""
    assert state.challenge
    if state.challenge.suspect != FLAWS[state.challenge.number]:
        return _with_progress(state.challenge._replace(is_checked=True), state)
    named = _with_progress(state.challenge._replace(is_named=True), state)
    return viewing.choose_lens(ANSWER, named)


def record_win(state: State) -> State:
    """Follows the user's move, and notes if it won a whole game against the mystery agent."""
    history = state.history
    if not state.challenge or not history.winner or history.start != EMPTY_BOARD:
        return state
    players = history.movers_of(history.winner), history.movers_of(OTHER[history.winner])
    if players != ({USER}, {state.challenge.agent}):
        return state
    return _with_progress(state.challenge._replace(is_beaten=True), state)


def keeps_secret(state: State) -> bool:
    """Whether the policy is a mystery agent whose blind spot has not been named yet."""
    return state.challenge is not None and not state.challenge.is_named


def without_spoilers(state: State) -> State:
    """Leaves any screen that would give a blind spot away, or belongs to a challenge now over."""
    if keeps_secret(state):
        state = playing.end_walk(state)
        is_allowed = not state.lens.compares and state.lens_name != ANSWER
    else:
        is_allowed = state.challenge is not None or state.lens_name not in CHALLENGE_LENSES
    return state if is_allowed else viewing.choose_lens(WHY, state)


def _with_progress(challenge: Challenge, state: State) -> State:
    is_done = challenge.is_named and challenge.is_beaten
    done = state.done | {challenge.number} if is_done else state.done
    return replace(state, latest_challenge=challenge, done=done)
