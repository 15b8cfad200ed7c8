"""What is said is read back and checked against the numbers, for every position."""

import re
from decimal import Decimal

import direct
import numpy as np
import pytest

from explain import CELL_NAMES, METHODS, Explainer, as_policy, compare, positions
from explain.report import names, verdicts, words
from explain.report.display import as_text

NUMBER = r"[+−]?\d+(?:\.\d+)?"
BLIND = rf"(?:Blind|With no cell seen)[a-z ]*, .*? as ([XO]) .*?({NUMBER})(?: on average)?\. "
OPENING = rf"{BLIND}Seeing all nine cells, ({NUMBER})\. (.*)"
CLAUSE = rf"Seeing (.+?) (add|take)s(?: away)? the most, ({NUMBER})( each)?\. ?"


def first_free(view):
    return np.arange(9) == np.argmax(view == 0)


SETUPS = [
    {},
    {"loss": 0},
    {"policy": "random", "opponent": "random", "hidden": "uniform", "gamma": 0.9, "loss": 0},
    {"policy": first_free, "opponent": first_free},  # Some moves it never makes, even blind.
    {"policy": "q-learner@1000", "opponent": "casual", "gamma": 0.1},
]


def number(text):
    return Decimal(text.replace("−", "-"))


def check_sentence(result):
    sentence, values = words.sentence(result), result.values
    half = 0.5 / 10 ** words.decimals(result) + 1e-9
    mark, baseline, full, rest = re.fullmatch(OPENING, sentence).groups()
    assert not re.search(r"[+−]0\.0+\b", sentence)
    assert mark == "XO"[result.board.count("X") - result.board.count("O")]
    assert abs(float(number(baseline)) - result.baseline) <= half
    assert abs(float(number(full)) - result.full) <= half
    clauses = {clause[1]: clause for clause in re.findall(CLAUSE, rest)}
    assert ("rounds to zero" in rest) == (not clauses)
    for verb, signed in ("add", values), ("take", -values):
        if verb not in clauses:
            assert signed.max() <= half
            continue
        subject, _, amount, each = clauses[verb]
        named = [CELL_NAMES.index(name) for name in re.findall(r"\b[abc][123]\b", subject)]
        assert (number(amount) > 0) == (verb == "add")
        assert abs(values[named] - float(number(amount))).max() <= half
        assert np.delete(signed, named).max(initial=-1) < signed[named].min()
        assert (not each) == (len(named) == 1)
        for held, name in re.findall(r"(X|O|empty)(?: on)? ([abc][123])", subject):
            assert result.board[CELL_NAMES.index(name)] == held.replace("empty", ".")
    return number(baseline), number(full)


def check_note(note, explainer, result, met):
    """Fails on a note that it does not know, so that a new one must come with its check."""
    free = direct.free(direct.view_of(result.board))
    flat = np.ptp(result.game) < 2e-9
    if score := re.fullmatch(rf"Every move here scores ({NUMBER}): seeing makes no diff.*", note):
        q = explainer.action_values(result.board)[free]
        assert flat and q == pytest.approx(float(number(score[1])), abs=0.00501)
    elif note.startswith("Only one move is left"):
        assert flat and len(free) == 1
    elif note.startswith("A loss costs 0, and the agent never wins"):
        assert explainer.settings.loss == 0 and not result.game.any()
        assert result.method.startswith("sverl")
    elif "the same" in note:
        subject = {"shapley": "chance", "value": "expected score", "belief": "own estimate"}
        assert flat and subject.get(result.method, "agent scores") in note
    elif note.endswith("next to nothing."):
        assert abs(result.values).max() <= 5.001e-6
    elif note.startswith("Random has no plan, yet it favours a cell that it sees is empty"):
        chances = explainer.explain(result.board, "shapley").game
        assert explainer.settings.policy == "random"
        assert all(chances[1 << cell, cell] > chances[0, cell] for cell in free)
    else:
        unmet = "never meets this position" in note and result.board not in met
        assert unmet or note == explainer.policy.reading


@pytest.mark.parametrize(
    ("settings", "method"),
    [(settings, method) for settings in SETUPS for method in METHODS] + [(SETUPS[-1], "belief")],
)
def test_every_word_is_true_everywhere(settings, method):
    explainer = Explainer(**settings)
    met = explainer.visits()
    for board in positions():
        result = explainer.explain(board, method).for_move()
        baseline, full = check_sentence(result)
        figures = [number(words.amount(result, value)) for value in result.values]
        assert bool(words.rounding(result)) == (baseline + sum(figures) != full)
        blank = words.blank(explainer, result)
        assert bool(blank) == (not any(figures)) and "SVERL" not in blank
        assert any(figures) or abs(result.values).max() <= 5.001e-6
        for note in filter(None, [blank, *words.notes(explainer, result)]):
            check_note(note, explainer, result, met)


@pytest.mark.parametrize(
    ("settings", "board", "method", "note"),
    [
        ({}, ".........", "sverl-local", "Every move here scores 0.00"),
        ({}, "X.X.O.O.X", "sverl-local", "Every move here scores −1.00"),
        ({}, "XOXXOOOX.", "shapley", "Only one move is left"),
        ({"loss": 0}, "....O.X.X", "value", "The expected score is the same"),
        ({}, "XO.......", "sverl-local", "never meets this position"),
        ({}, "....X.O.O", "sverl-local", "the marks are swapped"),
        ({"loss": 0}, "....O.X.X", "sverl-global", "A loss costs 0"),
        ({"policy": "random"}, "XX.OO....", "sverl-local", "by luck"),
    ],
)
def test_surprises_are_explained(settings, board, method, note):
    explainer = Explainer(**settings)
    result = explainer.explain(board, method).for_move()
    assert note in " ".join([words.blank(explainer, result), *words.notes(explainer, result)])


@pytest.mark.parametrize("method", [*METHODS, "belief"])
def test_it_is_the_worth_of_seeing_a_cell_and_only_belief_is_what_the_agent_thinks(method):
    result = Explainer("q-learner", "casual").explain("....O.X.X", method).for_move()
    assert "seeing each cell" in words.question(result)
    thinks = re.search("forecast|think|believe|expects|estimate", as_text(result))
    assert bool(thinks) == (method == "belief")


def test_small_values_get_more_digits():
    result = Explainer(loss=-0.01).explain("....O.X.X")
    assert "1  X +0.0028   . +0.0012   X +0.0028" in repr(result)
    assert "<br/>+0.0028<" in result._repr_html_()


def test_text_and_html_say_when_figures_do_not_add_up():
    for opponent, rounded in ("casual", True), ("minimax", False):
        result = Explainer(opponent=opponent).explain("....O.X.X")
        assert ("rounded" in repr(result)) == ("rounded" in result._repr_html_()) == rounded


@pytest.mark.parametrize("label", [names.label, names.full_label])
@pytest.mark.parametrize("stem", ["tictactoe_policy_epoch", "a_very_long_name_of_a_training_run"])
def test_long_file_names_are_told_apart(label, stem):
    first, second = (label(f"runs/{stem}_{epoch}.json") for epoch in ("100", "001"))
    assert "100" in first and "001" in second and len(first) <= 32


RUN = "tictactoe_dqn_agent_{}_after_a_long_training_run_epoch_100.json"


@pytest.mark.parametrize("limit", [16, 32])
@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (["a/q.json", "b/q.json"], ["(a)", "(b)"]),
        (["minimax", "minimax", "random"], ["Minimax (1)", "Minimax (2)", "Random"]),
        ([RUN.format("lr0.1"), RUN.format("lr0.5")], ["lr0.1", "lr0.5"]),
        ([RUN.format(n) for n in ("a_s1", "a_s2", "b_s1")], ["a s1", "a s2", "b s1"]),
        ([RUN.format("big"), RUN.format("big_wide")], ["after", "wide"]),
        (["x" * 40 + letter + "x" * 40 for letter in "ab"], ["(1)", "(2)"]),
    ],
)
def test_agents_side_by_side_are_labelled_by_what_differs(given, shown, limit):
    labels = names.distinct_labels(given, limit)
    assert all(part in label for part, label in zip(shown, labels, strict=True))
    assert max(map(len, labels)) <= limit


def test_names_that_differ_in_the_middle_are_told_apart_in_every_sentence():
    def named(rate):
        def agent(view):
            return np.ones(9) / 9

        agent.__name__ = agent.__qualname__ = RUN.format(f"lr{rate}")
        return agent

    both = compare(named(1), named(2), opponent=named(3))
    for explainer, own in (both.first, "lr1"), (both.second, "lr2"):
        result, settings = explainer.explain("....O.X.X"), explainer.settings
        assert own in result.sentence()
        for text in words.setup_of(result), verdicts.record(settings, explainer.outcomes()):
            assert re.findall(r"lr\d", text) == [own, "lr3"]
        assert "lr3" in verdicts.verdict(settings, 1, 1)
    stages = Explainer("q-learner@1000", "q-learner").explain("....O.X.X")
    assert "Q-learner (1,000 games) as O" in stages.sentence()


def test_a_result_prints_and_shows_in_a_notebook():
    def policy(view):
        return np.ones(9) / 9

    policy.__name__ = "<img {src}>"
    html = Explainer(policy).explain("....O.X.X")._repr_html_()
    assert html.count("<td") == 9 and "<img" not in html and "&lt;img {src}" in html
    policy.__name__ = "$x$"
    assert "$x$" not in Explainer(policy).explain("....O.X.X")._repr_html_()
    result = Explainer().explain("....O.X.X")
    assert result._repr_html_().count("rgb(12, 116, 117)") == 2
    assert "1  X +0.28   . +0.12   X +0.28" in repr(result)
    assert "overall" in repr(Explainer().overall())


def test_wide_figures_keep_the_grid_in_line():
    values = np.random.default_rng(0).uniform(-1e6, 1e6, (9, 9))
    policy = as_policy(lambda view: values @ view, numbers="q,split-ties")
    rows = repr(Explainer(policy).explain("X...O....", "belief")).splitlines()[2:5]
    assert len({len(row) for row in rows}) == 1
