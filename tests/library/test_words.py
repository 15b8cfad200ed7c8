"""The sentence is read back and checked against the numbers, for every position."""

import re

import numpy as np
import pytest

from explain import CELL_NAMES, METHODS, Explainer, positions
from explain.report import words

NUMBER = r"[+−]?\d+(?:\.\d+)?"
BLIND = rf"Blind[a-z ]*, \S+ as ([XO]) .*? ({NUMBER})( on average)?\. "
OPENING = rf"{BLIND}Seeing all nine cells, ({NUMBER})\. (.*)"
CLAUSE = rf"(.+?) (add|take)(s?)(?: away)? the most, ({NUMBER})( each)?\. ?"
HALF_A_CENT = 0.005 + 1e-9


def number(text):
    return float(text.replace("−", "-"))


def check(result):
    sentence, values = result.sentence(), result.values
    mark, baseline, _, full, rest = re.fullmatch(OPENING, sentence).groups()
    assert not re.search(r"[+−]0\.00", sentence)
    assert mark == "XO"[result.board.count("X") - result.board.count("O")]
    assert abs(number(baseline) - result.baseline) <= HALF_A_CENT
    assert abs(number(full) - result.full) <= HALF_A_CENT
    clauses = {clause[1]: clause for clause in re.findall(CLAUSE, rest)}
    assert ("rounds to zero" in rest) == (not clauses)
    for verb, signed in ("add", values), ("take", -values):
        if verb not in clauses:
            assert signed.max() <= HALF_A_CENT
            continue
        subject, _, singular, amount, each = clauses[verb]
        named = [CELL_NAMES.index(name) for name in re.findall(r"\b[abc][123]\b", subject)]
        assert (number(amount) > 0) == (verb == "add")
        assert abs(values[named] - number(amount)).max() <= HALF_A_CENT
        assert np.delete(signed, named).max(initial=-1) < signed[named].min()
        assert bool(singular) == (not each) == (len(named) == 1)
        for held, name in re.findall(r"(X|O|empty)(?: on)? ([abc][123])", subject):
            assert result.board[CELL_NAMES.index(name)] == held.replace("empty", ".")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "settings",
    [{}, {"policy": "random", "opponent": "random", "hidden": "uniform", "gamma": 0.9, "loss": 0}],
)
def test_the_sentence_is_true_everywhere(method, settings):
    explainer = Explainer(**settings)
    for board in positions():
        check(explainer.explain(board, method).for_move())


@pytest.mark.parametrize(
    ("settings", "board", "method", "note"),
    [
        ({}, ".........", "sverl-local", "Every move here scores 0.00"),
        ({}, "X.X.O.O.X", "sverl-local", "Every move here scores −1.00"),
        ({}, "XOXXOOOX.", "shapley", "Only one move is left"),
        ({}, "....O.X.X", "value", "forecasts the same"),
        ({}, "XO.......", "sverl-local", "never meets this position"),
        ({"loss": 0}, "....O.X.X", "sverl-global", "Try the Random opponent"),
        ({"policy": "random"}, "XX.OO....", "sverl-local", "by luck"),
    ],
)
def test_surprises_are_explained(settings, board, method, note):
    explainer = Explainer(**settings)
    result = explainer.explain(board, method).for_move()
    assert note in " ".join([words.blank(explainer, result), *words.notes(explainer, result)])


def test_a_result_prints_and_shows_in_a_notebook():
    def policy(view):
        return np.ones(9)

    policy.__name__ = "<img src=x>"
    html = Explainer(policy).explain("....O.X.X")._repr_html_()
    assert html.count("<td") == 9 and "<img" not in html and "&lt;img" in html
    result = Explainer().explain("....O.X.X")
    assert result._repr_html_().count("rgb(12, 116, 117)") == 2
    assert "1  X +0.28   . +0.12   X +0.28" in repr(result)
    assert "overall" in repr(Explainer().overall())
