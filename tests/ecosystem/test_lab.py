"""The lab: both copies run in a real kernel, and each check tells a student what is wrong."""

import io
import json
import re
from contextlib import redirect_stdout

import matplotlib
import nbformat
import pytest
from manual import ROOT
from matplotlib import pyplot
from nbclient import NotebookClient
from website.lab import SOURCE, students_copy

matplotlib.use("Agg")
SOLVED = SOURCE.read_text("utf-8")
CODE = {
    cell["id"]: "".join(cell["source"])
    for cell in json.loads(SOLVED)["cells"]
    if cell["cell_type"] == "code"
}
WITH_GAPS = [name for name, code in CODE.items() if "BEGIN SOLUTION" in code]


def run(text):
    """What each cell of a notebook prints, and which cells draw a figure."""
    notebook = nbformat.reads(text, as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": ROOT}}).execute()
    outputs = {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}
    assert not [each for cell in outputs.values() for each in cell if each.get("name") == "stderr"]
    printed = {name: "".join(o.get("text", "") for o in cell) for name, cell in outputs.items()}
    drawn = [
        name for name, cell in outputs.items() for o in cell if "image/png" in o.get("data", {})
    ]
    return printed, drawn


def test_the_solutions_pass_every_check_and_give_what_the_text_says():
    printed, drawn = run(SOLVED)
    assert [name for name, text in printed.items() if "✓" in text] == WITH_GAPS
    assert drawn == ["sampling", "following", "difference", "hiding"]
    assert "[0.09 0.02 0.09]" in printed["kernel"]
    assert float(re.search(r"30,000 games it loses(.*)%", printed["learning"])[1]) < 5
    assert printed["following"].endswith("100%\n")
    assert "On ....O.X.X the strongest do 0.44, and the best pair 0.63." in printed["hiding"]


def test_the_students_copy_runs_to_its_end_and_names_each_gap():
    printed, drawn = run(students_copy())
    assert len(WITH_GAPS) == 9 and not drawn
    assert all(printed[name].startswith("✗ Not done yet: fill in the gap in") for name in WITH_GAPS)


def test_the_students_copy_holds_no_solution_and_installs_from_no_index():
    text = students_copy()
    assert "**Answer.**" in SOLVED and "**Answer.**" not in text and "SOLUTION" not in text
    assert "factorial(size)" in SOLVED and "factorial(size)" not in text
    assert text.count("raise NotImplementedError  #") == SOLVED.count("BEGIN SOLUTION")
    assert "pip install sverl" not in text


@pytest.fixture(scope="module")
def names():
    """The lab's names, with every function solved. The plots and the training are left out."""
    found = {}
    with redirect_stdout(io.StringIO()):
        for code in CODE.values():
            exec(code.split("\nif check_")[0], found)
    return found


WEIGHT = "factorial(size) * factorial(n - 1 - size) / factorial(n)"
SLIPS = [
    ("formula", WEIGHT, "1", "no weights"),
    ("formula", WEIGHT, "1 / 2 ** (n - 1)", "every coalition alike"),
    ("formula", " / factorial(n)", "", "not divided by n!"),
    ("formula", "n - 1 - size", "n - size", "not (n − |C|)!"),
    ("formula", "factorial(size)", "factorial(size + 1)", "does not count i"),
    ("formula", "values[i] +=", "values[i] -=", "sign is wrong"),
    ("formula", "values[i] +=", "values[-1 - i] +=", "reverse order"),
    ("formula", "values[i] +=", "values[i] =", "and should give"),
    ("formula", "return values", "pass", "leave out `return`"),
    ("formula", "range(2**n)", "range(512)", "raised IndexError"),
    ("axioms", "game[seen & ~(1 << i)]", "0 if seen >> i & 1 else game[seen]", "keeps the worth"),
    ("axioms", "seen ^ both if flip else seen", "seen ^ both", "swapped([1.0, 2.0"),
    ("sampling", "gains / orders", "gains", "Take the mean"),
    ("sampling", "seen |= 1 << i", "pass", "keep each player in the coalition"),
    ("sampling", "in rng.permutation(n)", "in range(n)", "Draw each order from `rng`"),
    ("sampling", "in rng.permutation(n)", "in np.random.permutation(n)", "One seed gives two"),
    ("sampling", "gains[i] +=", "gains[seen.bit_count()] +=", "not to its place in the order"),
    ("sampling", "_ in range(orders):\n        seen = 0\n        for i in rng.permutation(n)",
     "order in [rng.permutation(n)] * orders:\n        seen = 0\n        for i in order",
     "one order throughout"),
    ("learning", "return rng.choice(options)", "return np.argmax(q[view])", "cell that is taken"),
    ("learning", "return rng.choice(options)", "return options[0]", "Pick at random"),
    ("learning", ">= epsilon", "< epsilon", "With epsilon = 0,"),
    ("learning", "rng.random() >= epsilon", "True", "30% in all, not 0%"),
    ("learning", "-gamma *", "gamma *", "counts against you"),
    ("learning", "-gamma * ", "-", "left out the discount"),
    ("learning", "in moves(theirs)", "in range(9)", "legal moves only"),
    ("learning", "* max(", "* min(", "plays its best move"),
    ("learning", "if wins(view, move)", "if False", "For a move that wins"),
    ("learning", ", default=0", "", "raised ValueError"),
    ("following", ", beside=agents", "", "its own background"),
    ("following", 'agent, "casual",', "agent,", 'should be "casual"'),
    ("following", 'board, "sverl-global"', "board", 'should be "sverl-global"'),
    ("following", ").values for", ") for", "nine `values`"),
    ("difference", 'agent, "minimax"', '"minimax", agent', "Put the agent first"),
    ("difference", ', opponent="casual"', "", 'opponent="casual"'),
    ("difference", 'opponent="casual"', '"casual"', "settings go by name"),
    ("difference", "difference(None)", "difference(BOARD)", "give None"),
    ("difference", "difference(None)", "difference(None).values", "not its values"),
    ("difference", ".difference(None)", "", "`difference`"),
    ("blind-spot", '"a3", "a2", "a1"', '"a1"', "More than one cell"),
    ("blind-spot", '"a3", "a2", "a1"', '"a3", "b2", "c1"', "Not that"),
    ("blind-spot", '"a3", "a2", "a1"', "0, 3, 6", "Name cells as the board does"),
    ("exploit", "in blind_spot()", "in ['b3']", "You need 60%"),
    ("exploit", "= perfect_moves(view)", "= moves(view)", "You lose some games"),
    ("hiding", "len(game) - 1 - sum", "sum", "sees only those cells"),
    ("hiding", "return game[", "return game[-1] - game[", "That is the damage"),
    ("hiding", "argsort(-values)", "argsort(values)", "the weakest"),
    ("hiding", "argsort(-values)", "argsort(-abs(values))", "with its sign"),
    ("hiding", "argsort(-values)[:count]", "argsort(values)[-count:]", "Beware of [-0:]"),
]  # fmt: skip


@pytest.mark.parametrize(("cell", "right", "wrong", "message"), SLIPS)
def test_a_check_says_what_is_wrong(names, cell, right, wrong, message, capsys):
    assert right in CODE[cell]
    exec(CODE[cell].replace(right, wrong), dict(names))
    printed = capsys.readouterr().out
    assert "✗" in printed and "✓" not in printed and message in printed, printed


@pytest.mark.parametrize(
    ("cell", "ours", "theirs"),
    [
        ("formula", "return values", "return values.tolist()"),
        ("sampling", "in rng.permutation(n)", "in rng.random(n).argsort().tolist()"),
        ("hiding", "argsort(-values)[:count].tolist()", "argsort(values)[::-1][:count]"),
    ],
)
def test_another_right_answer_passes(names, cell, ours, theirs, capsys):
    assert ours in CODE[cell]
    exec(CODE[cell].replace(ours, theirs), dict(names))
    pyplot.close("all")
    assert capsys.readouterr().out.startswith("✓")
