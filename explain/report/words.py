"""A result in plain words, for Tic-Tac-Toe and for any MDP.

Each function takes a result with one game, as `for_move` gives. The sentences of a method are in
its record, with gaps. This module fills the gaps with the words of the environment.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from explain.report import names
from explain.report.figures import decimals_for, denoised, shown, signed
from explain.sverl.arrays import Floats
from explain.sverl.methods import BY_NAME, RETURN
from explain.sverl.solution import Result, Solution, Solutions
from explain.tictactoe.rules import legal_moves, to_move
from explain.tictactoe.settings import Settings

HIDDEN_NAMES = {"on-policy": "as seen in play", "uniform": "uniform"}
BOARD_WORDS = {
    "feature": "cell",
    "every_feature": "all nine cells",
    "state": "position",
    "move": "move",
    "episode": "game",
    "an_episode": "a game",
    "once": "for this one move",
    "once_anywhere": "for one move",
}
MDP_WORDS = {
    "feature": "feature",
    "every_feature": "every feature",
    "state": "state",
    "move": "action",
    "episode": "episode",
    "an_episode": "an episode",
    "once": "at each visit to this state",  # In an MDP, a state can come round again.
    "once_anywhere": "at each visit to a state",
}
HUGE = 1e6
"""Figures from here up are written with an exponent."""
NOISE = 1e-11
"""A value under this share of its state's largest number is only rounding error."""


def is_tictactoe(settings: object) -> bool:
    """Whether a result with these settings is about Tic-Tac-Toe, and not about an MDP."""
    return isinstance(settings, Settings)


def vocabulary(settings: object) -> dict[str, str]:
    """What a feature, a state, an action and so on are called in this kind of environment."""
    return BOARD_WORDS if is_tictactoe(settings) else MDP_WORDS


# Figures


def decimals(result: Result) -> int:
    """How many decimals the result's figures are shown with."""
    return decimals_for(result.values)


def significant(result: Result) -> Floats:
    """The result's values, with 0 in place of those that are only rounding error."""
    size = np.max([abs(result.baseline), abs(result.full), abs(result.values).max(axis=-1)], axis=0)
    return np.where(abs(result.values) > NOISE * size[..., None], result.values, 0)


def formatter(result: Result) -> Callable[[float], str]:
    """A function that writes any number of this result, with its sign.

    An MDP's rewards can have any size, so its tiny figures get an exponent, as all huge ones do.
    """
    digits, all_tiny = decimals(result), False
    if not is_tictactoe(result.settings):
        largest = abs(significant(result)).max()
        all_tiny = largest > 0 and not shown(largest, digits)

    def written(number: float) -> str:
        if abs(number) >= HUGE or (all_tiny and number != 0 and not shown(number, digits)):
            return f"{number:+.2e}".replace("-", "−")
        return signed(number, digits)

    return written


def figures(result: Solution) -> list[str]:
    """Each feature's value as it is shown, such as "+0.28"."""
    return list(map(formatter(result), significant(result).tolist()))


def amount(result: Solution, worth: float) -> str:
    """A value of v(C) as it is shown. A probability has no plus sign, but a score has."""
    figure = formatter(result)(worth)
    is_signed = BY_NAME[result.method].unit.signed or result.difference_of
    return figure if is_signed else figure.lstrip("+")


def rounding(result: Solution) -> str:
    """A warning if the figures as shown do not add up, and otherwise an empty string."""
    digits = decimals(result)
    total = sum(shown(value, digits) for value in (result.baseline, *result.values))
    return "Figures are rounded." if round(total - shown(result.full, digits), 9) else ""


# Sentences


def agent_name(settings: Any, beside: Sequence[str] = (), full: bool = False) -> str:
    """What the agent with these settings is called, such as "Minimax". In an MDP, "the agent"."""
    return names.players(settings, full, beside)[0] if is_tictactoe(settings) else "the agent"


def filled(template: str, result: Result, **more: str) -> str:
    """A sentence with its gaps filled: those that `Method` lists, the `vocabulary`, and `more`."""
    name, mark = agent_name(result.settings, result.beside), _mark(result)
    action = result.action_names[result.move] if isinstance(result.move, int) else ""
    gaps = {
        "agent": f"{name} as {mark}" if mark else name,
        "player": mark or name,
        "action": names.shortened(action),
    }
    return template.format_map(vocabulary(result.settings) | gaps | more)


def question(result: Result) -> str:
    """The question that the result answers. For a difference, it also names the two agents."""
    template = BY_NAME[result.method].question
    if not isinstance(result, Solution):
        template = template.replace("{once}", "{once_anywhere}")
        template = template.replace("{action}", "its likeliest {move}")
    elif result.state is None:
        template = "What is seeing each {feature} worth to {player} overall?"
    if both := _subtracted(result):
        return f"{both}: {filled(template, result, player=_mark(result) or 'the agent')}"
    return filled(template, result)


def claim(result: Solution, worth: float) -> str:
    """A value of v(C) with its meaning, such as "Minimax as O scores −0.83 on average"."""
    template = BY_NAME[result.method].claim
    if result.difference_of:
        template = "the difference between the two agents is {amount}"
    elif result.state is None:
        template += " over the {state}s that it visits"
    return filled(template, result, amount=amount(result, worth))


def span(result: Solution) -> str:
    """How long the features stay hidden, to follow the word "blind": " for this one move"."""
    overall = " for the rest of {an_episode}"
    return filled(overall if result.state is None else BY_NAME[result.method].span, result)


def ends(result: Solution) -> str:
    """Two sentences: v(C) with no feature seen, and v(C) with every feature seen."""
    words = vocabulary(result.settings)
    blind = "Blind" if BY_NAME[result.method].plays_blind else f"With no {words['feature']} seen"
    return (
        f"{blind}{span(result)}, {claim(result, result.baseline)}. "
        f"Seeing {words['every_feature']}, {amount(result, result.full)}."
    )


def sentence(result: Solution) -> str:
    """The baseline and the full value, then the features that add and take away the most."""
    texts, parts = figures(result), []
    for text, sign, verb in (
        (texts[result.values.argmax()], "+", "adds"),
        (texts[result.values.argmin()], "−", "takes away"),
    ):
        if text.startswith(sign):
            tied = [feature for feature, other in enumerate(texts) if other == text]
            each = " each" if len(tied) > 1 else ""
            parts.append(f"Seeing {_subject(result, tied)} {verb} the most, {text}{each}.")
    extremes = " ".join(parts) or filled("Every {feature}'s share rounds to zero.", result)
    return f"{ends(result)} {extremes}"


def units(result: Result) -> str:
    """What the numbers are measured in."""
    gamma, mark = result.settings.gamma, _mark(result)
    rewards = f"Score: the {'discounted ' if gamma < 1 else ''}sum of the rewards from here on."
    if is_tictactoe(result.settings):
        delay = f", times {gamma:g} for each turn of delay" if gamma < 1 else ""
        whose = f"Score for {mark}" if mark else "Score"
        rewards = f"{whose}: win +1, draw 0, loss {_number(result.settings.loss)}{delay}."
    return filled(BY_NAME[result.method].unit.legend, result, rewards=rewards)


def legend(result: Result) -> tuple[str, str]:
    """What a negative value means and what a positive one means, in a few words each."""
    if _subtracted(result):
        return "lower for the first", "higher for the first"
    return BY_NAME[result.method].lowers, BY_NAME[result.method].raises


def setup(method: str, settings: Any, agents: str = "") -> str:
    """The method and all the settings on one line. `agents` replaces the policy's name."""
    hidden = f"hidden {vocabulary(settings)['feature']}s {HIDDEN_NAMES[settings.hidden]}"
    parts = [hidden, f"gamma {settings.gamma:.15g}"]
    if is_tictactoe(settings):
        policy, opponent = names.players(settings, full=True)
        parts = [f"{agents or policy} against {opponent}", *parts, f"loss {_number(settings.loss)}"]
        if settings.seat != "either":
            parts.append(f"seat {settings.seat.upper()}")
    return " · ".join([BY_NAME[method].title, *parts])


def setup_of(result: Result) -> str:
    """The `setup` line of a result. For a difference, it names both agents."""
    agents = _subtracted(result) or agent_name(result.settings, result.beside, full=True)
    return setup(result.method, result.settings, agents)


def caveats(result: Result) -> list[str]:
    """The result's `caveats`, after one more if it is of a state that the agent never meets."""
    if isinstance(result, Solutions) or result.met:
        return list(result.caveats)
    unmet = "The agent never meets this state in its own play."
    if is_tictactoe(settings := result.settings):
        policy, opponent = names.players(settings, beside=result.beside)
        unmet = f"{policy} never meets this position in its own games against {opponent}."
    return [unmet, *result.caveats]


def size_of(table: Solutions) -> str:
    """How many states a table has, and how many of them the agent meets."""
    states = names.counted(len(table.met), vocabulary(table.settings)["state"])
    return f"{states}, of which the agent meets {table.met.sum():,}."


def feature_labels(result: Solution) -> list[str]:
    """Each feature's name with what it is in this state, such as "row = 3". Overall, its name."""
    labels = list(map(names.shortened, result.feature_names))
    if result.state is None:
        return labels
    return [f"{name} = {as_word(item)}" for name, item in zip(labels, result.state, strict=True)]


def as_word(item: object) -> str:
    """What one feature is in one state, as a short word or number."""
    return names.shortened(f"{item:.6g}" if isinstance(item, float) else str(item))


# Notes on a Tic-Tac-Toe position. They need its `Explainer`, for the scores of the moves.


def blank(explainer: Any, result: Solution) -> str:
    """Why all nine figures are zero, in one line. It is an empty string if they are not."""
    method, board = BY_NAME[result.method], result.state
    if not _is_blank(result):
        return ""
    if result.difference_of:
        return "Seeing each cell is worth the same to both agents."
    if np.ptp(denoised(result.game)):
        return "What seeing each cell gains and loses comes to next to nothing."
    if method.plays_blind and board is not None:
        moves = legal_moves(board)
        if len(moves) == 1:
            return "Only one move is left, and even a blind agent knows which moves are legal."
        if method.unit is RETURN:
            if result.settings.loss == 0 and not result.game.any():
                return "A loss costs 0, and the agent never wins from here, whatever it sees."
            scores = denoised(explainer.action_values(board)[moves])
            if not np.ptp(scores):
                score = signed(scores[0], decimals_for(scores))
                return f"Every move here scores {score}: seeing makes no difference."
    return filled(method.flat, result)


def notes(explainer: Any, result: Solution) -> list[str]:
    """The `caveats` of a result, after the reason why Random's values are not zero."""
    is_random = result.settings.policy == "random" and not result.difference_of
    if is_random and BY_NAME[result.method].plays_blind and not _is_blank(result):
        luck = "Random has no plan, yet it favours a cell that it sees is empty."
        return [f"{luck} That helps or hurts by luck.", *caveats(result)]
    return caveats(result)


def _mark(result: Result) -> str:
    """The player to move, "X" or "O". It is empty unless the result is of one board."""
    board = result.state if isinstance(result, Solution) else None
    return to_move(board) if isinstance(board, str) else ""


def _subtracted(result: Result) -> str:
    """For a difference, such as "Casual minus Minimax". For any other result, an empty string."""
    if not (isinstance(result, Solution) and result.difference_of):
        return ""
    policies = [each.settings.policy for each in result.difference_of]
    return " minus ".join(names.distinct_labels(policies))


def _subject(result: Solution, features: list[int]) -> str:
    """These features by name. One or two cells of a board also say what they hold."""
    if isinstance(result.state, str) and len(features) <= 2:
        return names.listing([names.cell_phrase(result.state, cell) for cell in features])
    return names.listing([names.shortened(result.feature_names[each]) for each in features])


def _number(value: float) -> str:
    return f"{value:g}" if value >= 0 else f"−{-value:g}"


def _is_blank(result: Solution) -> bool:
    return not shown(abs(result.values).max(), decimals(result))
