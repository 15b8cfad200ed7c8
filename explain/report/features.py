"""An MDP's explanation, feature by feature: in words, for a terminal and for a notebook.

Each function takes one game, as `for_move` gives. What a method means comes from its record.
"""

import textwrap
from collections.abc import Sequence

import numpy as np

from explain.report.colours import NEGATIVE, POSITIVE
from explain.report.display import TEXT_WIDTH, as_markup
from explain.report.figures import adds_up, decimals_for, shown, signed
from explain.report.names import listing, shortened
from explain.report.words import HIDDEN_NAMES
from explain.sverl.arrays import Flags, Floats
from explain.sverl.methods import BY_NAME
from explain.sverl.tabular.problem import Problem
from explain.sverl.tabular.solution import StateSolution

MAX_NAME = 32
HUGE = 1e6
"""Figures from here up are written with an exponent."""
NOISE = 1e-11
"""A share of the largest v(C) that is only rounding."""


def question(result: StateSolution) -> str:
    """What the method asks."""
    return _filled(BY_NAME[result.method].question, result)


def labels(result: StateSolution) -> list[str]:
    """Such as "row = 3", for each feature."""
    states = (f"{item:.6g}" if isinstance(item, float) else item for item in result.state)
    pairs = zip(result.feature_names, states, strict=True)
    return [f"{_name(name)} = {_name(state)}" for name, state in pairs]


def significant(result: StateSolution) -> Floats:
    """(F,): the values, with 0 for those that are only rounding noise."""
    return np.where(abs(result.values) > NOISE * abs(result.game).max(), result.values, 0)


def figure(result: StateSolution, number: float) -> str:
    """With its sign. Rewards come in any size, so the tiny and the huge get an exponent."""
    decimals = decimals_for(result.values)
    tiny = _all_tiny(result) and number and not shown(number, decimals)
    if tiny or abs(number) >= HUGE:
        return f"{number:+.2e}".replace("-", "−")
    return signed(number, decimals)


def figures(result: StateSolution) -> list[str]:
    """Each feature's value."""
    return [figure(result, value) for value in significant(result)]


def amount(result: StateSolution, worth: float) -> str:
    """A value of v(C), with a plus sign if its unit takes one."""
    text = figure(result, worth)
    return text if BY_NAME[result.method].unit.signed else text.lstrip("+")


def sentence(result: StateSolution) -> str:
    """From the baseline to the full value, and the features that move it most."""
    method = BY_NAME[result.method]
    blind = "Blind" if method.plays_blind else "With no feature seen"
    span = _filled(method.span, result)
    claim = _filled(method.claim, result, amount=amount(result, result.baseline))
    parts = [f"{blind}{span}, {claim}.", f"Seeing every feature, {amount(result, result.full)}."]
    values, texts = significant(result), figures(result)
    for sign, verb in (1, "adds"), (-1, "takes away"):
        text = texts[(sign * values).argmax()]
        if text.startswith("+" if sign > 0 else "−"):
            names = [
                _name(n) for n, t in zip(result.feature_names, texts, strict=True) if t == text
            ]
            each = " each" if names[1:] else ""
            parts.append(f"Seeing {listing(names)} {verb} the most, {text}{each}.")
    return " ".join(parts if values.any() else [*parts, "Every feature's share is zero."])


def alike(count: int) -> tuple[str, ...]:
    """The caveat for a state that is one of `count` with the same features."""
    note = f"{count:,} states have these features, so even seeing all of them gives an average."
    return (note,) if count > 1 else ()


def caveats(result: StateSolution) -> list[str]:
    """The result's own, after a line if the state is off the agent's paths."""
    unmet = "The agent never meets this state in its own play."
    return [*([] if result.met else [unmet]), *result.caveats]


def units(result: StateSolution) -> str:
    """What the numbers are measured in."""
    discounted = "discounted " if result.gamma < 1 else ""
    rewards = f"Score: the {discounted}sum of the rewards from here on."
    return _filled(BY_NAME[result.method].unit.legend, result, rewards=rewards)


def setup(method: str, hidden: str, gamma: float) -> str:
    """All the settings on one line, so that no number travels unlabelled."""
    return f"{BY_NAME[method].title} · hidden features {HIDDEN_NAMES[hidden]} · gamma {gamma:.15g}"


def summary(mdp: Problem) -> str:
    """An MDP in one line."""
    states, actions = mdp.legal.shape
    return (
        f"MDP of {_counted(states, 'state')} ({_names(mdp.feature_names)}) "
        f"and {_counted(actions, 'action')}, gamma {mdp.gamma:.15g}"
    )


def table_summary(feature_names: Sequence[str], met: Flags) -> str:
    """A table of all states in one line."""
    states = f"{_counted(len(met), 'state')} ({_names(feature_names)})"
    return f"Table of {states}, of which the agent meets {met.sum():,}."


def as_text(result: StateSolution) -> str:
    """A line for each feature, and the sentence."""
    names, texts = labels(result), figures(result)
    left, right = max(map(len, names)), max(map(len, texts))
    rows = [f"  {name:<{left}}  {text:>{right}}" for name, text in zip(names, texts, strict=True)]
    first, *rest = (textwrap.fill(text, TEXT_WIDTH) for text in (question(result), *_prose(result)))
    return "\n".join([first, "", *rows, "", *rest])


def as_html(result: StateSolution) -> str:
    """The same, with bars. Names that users chose stay text."""
    values = significant(result)
    shares = values / (abs(values).max() or 1)
    rows = "".join(
        f'<tr><td style="text-align:left">{as_markup(name)}</td>'
        f'<td style="text-align:right;padding:0 1.5em">{text}</td>'
        f'<td style="width:16em">{_bar(share)}</td></tr>'
        for name, text, share in zip(labels(result), figures(result), shares, strict=True)
    )
    prose = "".join(f"<p>{as_markup(text)}</p>" for text in _prose(result))
    return f"<div><b>{as_markup(question(result))}</b><table>{rows}</table>{prose}</div>"


def _bar(share: float) -> str:
    """From the middle of its cell, for a share from −1 to 1."""
    place = f"margin-left:{50 + 50 * min(share, 0):.1f}%;width:{50 * abs(share):.1f}%"
    colour = POSITIVE if share > 0 else NEGATIVE
    return f'<div style="height:1em;{place};background:rgb{colour}"></div>'


def _prose(result: StateSolution) -> list[str]:
    exact = adds_up(result.values, result.baseline, result.full, decimals_for(result.values))
    return [
        sentence(result),
        *caveats(result),
        units(result) + ("" if exact else " Figures are rounded."),
        setup(result.method, result.hidden, result.gamma),
    ]


def _all_tiny(result: StateSolution) -> bool:
    largest = abs(significant(result)).max()
    return bool(largest) and not shown(largest, decimals_for(result.values))


def _filled(template: str, result: StateSolution, **more: str) -> str:
    return template.format(
        agent="the agent",
        player="the agent",
        action="" if result.move is None else _name(result.action_names[result.move]),
        feature="feature",
        move="action",
        episode="episode",
        once="at each visit to this state",  # It can come round again.
        **more,
    )


def _name(name: object) -> str:
    return shortened(str(name), MAX_NAME)


def _names(names: Sequence[str]) -> str:
    return ", ".join(map(_name, names))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
