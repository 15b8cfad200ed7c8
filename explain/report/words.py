"""An explanation in plain words. Each function takes the result of `Explanation.for_move`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from explain.report.figures import percent, shown, signed
from explain.sverl.arrays import Floats
from explain.tictactoe.agents import BUILT_IN, Q_LEARNER, games_trained
from explain.tictactoe.qlearning import FULLY_TRAINED
from explain.tictactoe.rules import CELL_NAMES, to_move

if TYPE_CHECKING:
    from explain.tictactoe.results import Explanation
    from explain.tictactoe.returns import Outcomes
    from explain.tictactoe.settings import Settings

METHOD_NAMES = {
    "shapley": "Shapley",
    "sverl-local": "Local SVERL-P",
    "sverl-global": "Global SVERL-P",
    "value": "Value",
}
HIDDEN_NAMES = {"on-policy": "as seen in play", "uniform": "uniform"}
MAX_LABEL = 16


def label(name: str) -> str:
    """What a policy is called in a sentence: "Minimax", or a file's or a function's own name."""
    if games_trained(name) is not None:
        name = Q_LEARNER
    if name in BUILT_IN:
        return name.capitalize()
    own = "".join(c if c.isprintable() else "?" for c in re.split(r"[/\\:]", name)[-1]) or "?"
    return own if len(own) <= MAX_LABEL else own[: MAX_LABEL - 1] + "…"


def full_label(name: str) -> str:
    """The label, with the Q-learner's stage of training."""
    games = games_trained(name)
    if games is None:
        return label(name)
    stage = {0: "untrained", FULLY_TRAINED: "fully trained"}.get(games, f"{games:,} games")
    return f"{label(name)} ({stage})"


def cell_phrase(board: str | None, cell: int) -> str:
    """Such as "the X on a1" or "the empty b3"."""
    name = CELL_NAMES[cell]
    if board is None:
        return name
    return f"the empty {name}" if board[cell] == "." else f"the {board[cell]} on {name}"


def listing(items: list[str]) -> str:
    """Such as "a1, b1 and c1"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def agent(result: Explanation) -> str:
    """Whose point of view the numbers take, such as "Minimax as O"."""
    name = label(result.settings.policy)
    return name if result.board is None else f"{name} as {to_move(result.board)}"


def question(result: Explanation) -> str:
    """What the method asks."""
    if result.board is None:
        return f"Which cells matter to {agent(result)} overall?"
    mark = to_move(result.board)
    if result.move is not None:
        effect = f"make {mark} choose" if result.full else "sway the chance of"
        return f"Which cells {effect} {CELL_NAMES[result.move]}?"
    return {
        "sverl-local": f"What is each cell worth to {mark} this turn?",
        "sverl-global": f"What is each cell worth to {mark} from here on?",
        "value": f"Which cells shape {mark}'s forecast?",
    }[result.method]


def amount(result: Explanation, worth: float) -> str:
    """A value of v(C). A probability needs no sign."""
    return signed(worth).lstrip("+") if result.move is not None else signed(worth)


def claim(result: Explanation, worth: float) -> str:
    """A value of v(C) with its meaning, such as "Minimax as O scores −0.83 on average"."""
    who, number = agent(result), amount(result, worth)
    if result.move is not None:
        return f"{who} plays {CELL_NAMES[result.move]} with probability {number}"
    if result.method == "value":
        return f"{who} forecasts a score of {number}"
    return f"{who} scores {number} on average"


def span(result: Explanation) -> str:
    """How long the cells stay hidden, to follow the word "blind"."""
    if result.board is None:
        return " for the rest of a game"
    spans = {"sverl-local": " for this one move", "sverl-global": " for the rest of the game"}
    return spans.get(result.method, "")


def sentence(result: Explanation) -> str:
    """From the baseline to the full value, and the cells that move it most."""
    return (
        f"Blind{span(result)}, {claim(result, result.baseline)}. "
        f"Seeing all nine cells, {amount(result, result.full)}. "
        + (_extremes(result.board, result.values) or "Every cell's share rounds to zero.")
    )


def units(result: Explanation) -> str:
    """What the numbers are measured in."""
    if result.move is not None:
        return "Probability: 0 is never, 1 is always."
    gamma, loss = result.settings.gamma, result.settings.loss
    discount = f", times {gamma:g} for each turn of delay" if gamma < 1 else ""
    whose = "Score" if result.board is None else f"Score for {to_move(result.board)}"
    return f"{whose}: win +1, draw 0, loss {loss:g}{discount}.".replace(" -", " −")


def caveats(result: Explanation) -> list[str]:
    """The result's own, after a line if the position is off the agent's paths."""
    policy, opponent = label(result.settings.policy), label(result.settings.opponent)
    unmet = f"{policy} never meets this position in its own games against {opponent}."
    return [*([] if result.met else [unmet]), *result.caveats]


def setup(method: str, settings: Settings) -> str:
    """All the settings on one line, so that no number travels unlabelled."""
    seat = "" if settings.seat == "either" else f" · seat {settings.seat.upper()}"
    return (
        f"{METHOD_NAMES[method]} · {full_label(settings.policy)} against "
        f"{full_label(settings.opponent)} · hidden cells {HIDDEN_NAMES[settings.hidden]} · "
        f"gamma {settings.gamma:g} · loss {settings.loss:g}{seat}"
    ).replace(" -", " −")


def record(settings: Settings, outcomes: Outcomes) -> str:
    """The policy's win, draw and loss rates."""
    win, draw, loss = (percent(share, decimals=1) for share in outcomes)
    return (
        f"{full_label(settings.policy)} wins {win}, draws {draw} and loses {loss} "
        f"against {full_label(settings.opponent)}."
    )


def no_mistakes(settings: Settings) -> str:
    """What to say when the list of mistakes is empty."""
    return f"No mistakes: no other move would score more against {label(settings.opponent)}."


def _extremes(board: str | None, values: Floats) -> str:
    """The cells that add the most and take away the most, as far as the shown digits tell."""
    numbers = [shown(value) for value in values]
    parts = []
    for extreme, verb, rest in (max(*numbers, 0), "add", ""), (min(*numbers, 0), "take", " away"):
        if cells := [cell for cell in range(9) if numbers[cell] == extreme != 0]:
            claim = f"{verb}s{rest} the most, {signed(extreme)}"
            if len(cells) > 1:
                claim = f"{verb}{rest} the most, {signed(extreme)} each"
            parts.append(f"{_subject(board, cells)} {claim}.")
    return " ".join(parts)


def _subject(board: str | None, cells: list[int]) -> str:
    """To open a sentence. More than two cells go by their names alone."""
    if board and len(cells) <= 2:
        phrases = listing([cell_phrase(board, cell) for cell in cells])
        return phrases[0].upper() + phrases[1:]
    return f"{'Cells' if cells[1:] else 'Cell'} {listing([CELL_NAMES[cell] for cell in cells])}"
