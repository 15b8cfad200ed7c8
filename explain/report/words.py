"""A Tic-Tac-Toe explanation in plain words. Each function takes one game, as `for_move` gives.

What a method means comes from its record. This module fills in the board's words.
"""

from typing import Protocol

import numpy as np

from explain.report.figures import adds_up, decimals_for, settled, shown, signed
from explain.report.names import cell_phrase, full_label, label, labels, listing
from explain.report.verdicts import mistake, record, verdict
from explain.sverl.arrays import Floats
from explain.sverl.methods import BY_NAME, RETURN
from explain.tictactoe.rules import CELL_NAMES, legal_moves, to_move
from explain.tictactoe.settings import Settings
from explain.tictactoe.solution import BoardSolution

# The game and the command take all their wording from here.
__all__ = [
    "HIDDEN_NAMES",
    "agent",
    "amount",
    "blank",
    "caveats",
    "cell_phrase",
    "claim",
    "decimals",
    "ends",
    "full_label",
    "label",
    "labels",
    "listing",
    "mistake",
    "notes",
    "question",
    "record",
    "rounding",
    "sentence",
    "setup",
    "span",
    "units",
    "verdict",
]

HIDDEN_NAMES = {"on-policy": "as seen in play", "uniform": "uniform"}


class Scorer(Protocol):
    """The part of an `Explainer` that notes draw on."""

    def action_values(self, board: str) -> Floats: ...


def agent(result: BoardSolution) -> str:
    """Whose point of view the numbers take, such as "Minimax as O"."""
    name = label(result.settings.policy)
    return name if result.board is None else f"{name} as {to_move(result.board)}"


def question(result: BoardSolution) -> str:
    """What the method asks."""
    if result.board is None:
        return f"What is seeing each cell worth to {agent(result)} overall?"
    return _filled(BY_NAME[result.method].question, result)


def decimals(result: BoardSolution) -> int:
    """How many decimals the result's figures are shown with."""
    return decimals_for(result.values)


def amount(result: BoardSolution, worth: float) -> str:
    """A value of v(C), with a plus sign if its unit takes one."""
    figure = signed(worth, decimals(result))
    return figure if BY_NAME[result.method].unit.signed else figure.lstrip("+")


def claim(result: BoardSolution, worth: float) -> str:
    """A value of v(C) with its meaning, such as "Minimax as O scores −0.83 on average"."""
    return _filled(BY_NAME[result.method].claim, result, amount=amount(result, worth))


def span(result: BoardSolution) -> str:
    """How long the cells stay hidden, to follow the word "blind"."""
    if result.board is None:
        return " for the rest of a game"
    return _filled(BY_NAME[result.method].span, result)


def ends(result: BoardSolution) -> str:
    """The baseline and the full value."""
    blind = "Blind" if BY_NAME[result.method].plays_blind else "With no cell seen"
    return (
        f"{blind}{span(result)}, {claim(result, result.baseline)}. "
        f"Seeing all nine cells, {amount(result, result.full)}."
    )


def sentence(result: BoardSolution) -> str:
    """Those, and the cells that move it most from one to the other."""
    extremes = _extremes(result) or "Every cell's share rounds to zero."
    return f"{ends(result)} {extremes}"


def units(result: BoardSolution) -> str:
    """What the numbers are measured in."""
    gamma, loss = result.settings.gamma, result.settings.loss
    discount = f", times {gamma:g} for each turn of delay" if gamma < 1 else ""
    whose = "Score" if result.board is None else f"Score for {to_move(result.board)}"
    rewards = f"{whose}: win +1, draw 0, loss {_number(loss)}{discount}."
    return _filled(BY_NAME[result.method].unit.legend, result, rewards=rewards)


def rounding(result: BoardSolution) -> str:
    """A warning if the figures as shown do not add up, and otherwise nothing."""
    exact = adds_up(result.values, result.baseline, result.full, decimals(result))
    return "" if exact else "Figures are rounded."


def setup(method: str, settings: Settings) -> str:
    """All the settings on one line, so that no number travels unlabelled."""
    seat = "" if settings.seat == "either" else f" · seat {settings.seat.upper()}"
    return (
        f"{BY_NAME[method].title} · {full_label(settings.policy)} against "
        f"{full_label(settings.opponent)} · hidden cells {HIDDEN_NAMES[settings.hidden]} · "
        f"gamma {settings.gamma:g} · loss {_number(settings.loss)}{seat}"
    )


def blank(explainer: Scorer, result: BoardSolution) -> str:
    """Why all nine figures are zero, in one line. Nothing if they are not."""
    method, board = BY_NAME[result.method], result.board
    if not _is_blank(result):
        return ""
    if np.ptp(settled(result.game)):
        return "What seeing each cell gains and loses comes to next to nothing."
    if method.plays_blind and board is not None:
        moves = legal_moves(board)
        if len(moves) == 1:
            return "Only one move is left, and even a blind agent knows which moves are legal."
        if method.unit is RETURN:
            if result.settings.loss == 0 and not result.game.any():
                return "A loss costs 0, and the agent never wins from here, whatever it sees."
            scores = settled(explainer.action_values(board)[moves])
            if not np.ptp(scores):
                score = signed(scores[0], decimals_for(scores))
                return f"Every move here scores {score}: seeing makes no difference."
    return _filled(method.flat, result)


def notes(explainer: Scorer, result: BoardSolution) -> list[str]:
    """All else that should be said beside a result's sentence."""
    lucky = result.settings.policy == "random" and BY_NAME[result.method].plays_blind
    luck = (
        "Random has no plan, yet it favours a cell that it sees is empty. "
        "That helps or hurts by luck."
    )
    return [*([luck] if lucky and not _is_blank(result) else []), *caveats(result)]


def caveats(result: BoardSolution) -> list[str]:
    """The result's own, after a line if the position is off the agent's paths."""
    policy, opponent = label(result.settings.policy), label(result.settings.opponent)
    unmet = f"{policy} never meets this position in its own games against {opponent}."
    return [*([] if result.met else [unmet]), *result.caveats]


def _filled(template: str, result: BoardSolution, **more: str) -> str:
    return template.format(
        agent=agent(result),
        player=agent(result) if result.board is None else to_move(result.board),
        action="" if result.move is None else CELL_NAMES[result.move],
        feature="cell",
        move="move",
        episode="game",
        once="for this one move",
        **more,
    )


def _number(value: float) -> str:
    return f"−{-value:g}" if value < 0 else f"{value:g}"


def _is_blank(result: BoardSolution) -> bool:
    return not shown(abs(result.values).max(), decimals(result))


def _extremes(result: BoardSolution) -> str:
    """The cells that add the most and take away the most, as far as the shown digits tell."""
    digits = decimals(result)
    numbers = [shown(value, digits) for value in result.values]
    parts = []
    for extreme, verb, rest in (max(*numbers, 0), "add", ""), (min(*numbers, 0), "take", " away"):
        if cells := [cell for cell in range(9) if numbers[cell] == extreme != 0]:
            each = " each" if cells[1:] else ""
            subject = _subject(result.board, cells)
            parts.append(
                f"Seeing {subject} {verb}s{rest} the most, {signed(extreme, digits)}{each}."
            )
    return " ".join(parts)


def _subject(board: str | None, cells: list[int]) -> str:
    """More than two cells go by their names alone."""
    return listing([cell_phrase(board if len(cells) <= 2 else None, cell) for cell in cells])
