"""Actions for the challenge: find a mystery agent's blind spot, and then beat it."""

from dataclasses import replace

from explain.tictactoe.rules import LINES

from . import choosing, playing, viewing
from .agents import BLIND_SPOTS, MYSTERIES
from .history import USER, History
from .lens import ANSWER, CHALLENGE_LENSES, WHY
from .model import ALL_CELLS, OPENING, Challenge, Match, State


def start(number: int, state: State) -> State:
    """Starts a game against a mystery agent, with the usual settings and colours."""
    state = choosing.choose_preset(OPENING, choose_agent(number, state))
    return play_on(replace(state, seen=ALL_CELLS, guessing=False))


def choose_agent(number: int, state: State) -> State:
    """Makes a mystery agent the policy, with nothing found out about it yet."""
    challenge = Challenge(list(MYSTERIES)[number - 1])
    state = choosing.choose_player("policy", challenge.agent, state)
    return replace(state, latest_challenge=challenge)


def start_next(state: State) -> State:
    """Starts the next challenge that is not done, or simply the next if all of them are."""
    current = state.challenge.number if state.challenge else 0
    numbers = sorted(BLIND_SPOTS, key=lambda number: (number in state.done, number <= current))
    return start(numbers[0], state)


def play_on(state: State) -> State:
    """Starts a new game as X, the side from which every mystery agent can be beaten."""
    return viewing.choose_lens(WHY, playing.with_match(Match(), playing.reset(state)))


def suspect(cell: int, state: State) -> State:
    """Picks out a cell. A second cell of the same line picks out that whole line."""
    assert state.challenge
    picked = () if state.challenge.is_checked else state.challenge.suspects
    lines = (line for line in LINES if len(picked) == 1 and {cell, *picked} <= set(line))
    suspects = () if picked == (cell,) else next(lines, (cell,))
    return _with(state.challenge._replace(suspects=suspects, is_checked=False), state)


def check_suspects(state: State) -> State:
    """Checks what was picked out. If it is the blind spot, a position that shows it opens."""
    assert state.challenge
    if state.challenge.suspects != BLIND_SPOTS[state.challenge.number]:
        return _with(state.challenge._replace(is_checked=True), state)
    return viewing.choose_lens(ANSWER, _with(state.challenge._replace(is_named=True), state))


def is_fair_win(state: State) -> bool:
    """Whether the user has won a whole game against the policy, with no blindfold on it."""
    history = state.history
    sides = {mark: history.movers_of(mark) for mark in "XO"}
    winners = sides.pop(history.winner or "", None)
    is_fair = history.start == History.start and state.seen == ALL_CELLS
    return is_fair and winners == {USER} and {state.settings.policy} in sides.values()


def record_win(state: State) -> State:
    """Follows the user's move, and notes it if that move has beaten the mystery agent."""
    if state.challenge and is_fair_win(state):
        return _with(state.challenge._replace(is_beaten=True), state)
    return state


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


def _with(challenge: Challenge, state: State) -> State:
    is_done = challenge.is_named and challenge.is_beaten
    done = state.done | {challenge.number} if is_done else state.done
    return replace(state, latest_challenge=challenge, done=done)
