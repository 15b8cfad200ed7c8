"""The command asks about a function as the library does, and the manual's recipes work."""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import published
import pytest
from manual import ROOT

from explain import Explainer, as_policy, positions
from game.cli import main

MANUAL = (ROOT / "docs/your-agent.md").read_text("utf-8")
AGENTS = """
import random
from explain import from_marks
from published import best_move, free, positive_q
for_o = from_marks(lambda board, mark: best_move(board))
named = from_marks(lambda board, mark: best_move(board), plays="o", name="Ada")
twin = from_marks(lambda board, mark: board.index(" "), name="Ada")
values = from_marks(positive_q)
values_for_o = from_marks(lambda board, mark: positive_q(board, "O"))
guess = from_marks(lambda board, mark: random.choice(free(board)))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("ag.py").write_text(AGENTS)


@pytest.fixture
def fields(capsys):
    def fields(line):
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return fields


@pytest.fixture
def refusal(capsys):
    def refusal(line):
        assert main(line.split()) == 2
        return capsys.readouterr().err

    return refusal


@pytest.mark.parametrize(
    ("agent", "option"),
    [("for_o", "--plays o"), ("values", "--numbers q,first-tie"), ("guess", "--samples 50")],
)
def test_the_error_names_an_option_that_answers_it(fields, refusal, agent, option):
    line = f"mistakes --policy ag:{agent} --seat x"
    assert refusal(line).endswith(f" {option}\n")
    found = fields(f"{line} {option.replace('50', '3')}")
    assert (found["worst_case"]["loss"] == 0) == (agent != "guess")


def test_the_game_does_not_open_before_the_question_is_answered(refusal):
    assert "--plays o" in refusal("--policy ag:for_o")


def test_each_of_two_agents_takes_the_answers_that_fit_it(fields, refusal):
    assert "--plays ag:for_o:o" in refusal("compare ag:for_o ag:twin")
    for line in (
        "compare ag:for_o ag:values_for_o --plays o --numbers q,first-tie",
        "compare ag:for_o ag:values --plays ag:for_o:o --numbers ag:values:q,first-tie",
    ):
        found = fields(line)
        assert not found["disagreements"] and found["first"]["worst_case"]["loss"] == 0
    assert fields("mistakes --opponent ag:for_o --plays o")["rates"]["win"] == 0


def test_an_answer_that_cannot_be_applied_is_refused(refusal):
    assert "Return nine numbers" in refusal("mistakes --policy ag:named --numbers q")
    assert "fits neither" in refusal("compare ag:named ag:twin --numbers q")
    assert "says plays='o'" in refusal("mistakes --policy ag:named --plays x")


def test_a_name_is_kept_unless_the_other_agent_has_it(fields):
    found = fields("compare ag:named ag:twin")
    assert (found["first"]["policy"], found["second"]["policy"]) == ("Ada", "ag:twin")


def test_a_printed_command_repeats_the_answers(capsys):
    assert main(shlex.split("mistakes --policy ag:for_o --plays x")) == 0
    assert re.search(r"--policy=ag:for_o --plays=x\n", capsys.readouterr().out)


def test_a_terminal_may_give_any_number_for_a_missing_move(fields, monkeypatch):
    Path("few.json").write_text('{".........": {"0": 0.2, "4": 0.4}}')
    monkeypatch.setattr(sys, "stdin", io.StringIO("missing=much\nmissing=0.7\n"))
    for stream in sys.stdin, sys.stderr:
        monkeypatch.setattr(stream, "isatty", lambda: True)
    known = "q,only-first=x,not-symmetric,first-tie"
    found = fields(f"explain ......... --method belief --policy few.json --numbers {known}")
    assert found["full"] == pytest.approx(0.7)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's terminals")
def test_a_terminal_is_asked_each_question():
    ours, theirs = os.openpty()
    os.write(ours, b"\n1\nfirst-tie\no\n")
    done = subprocess.run(
        [sys.executable, ROOT / "main.py", "mistakes", "--json", "--policy", "ag:values_for_o"],
        stdin=theirs,
        stderr=theirs,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(ROOT / "tests")},
        timeout=100,
    )
    asked = os.read(ours, 9999).decode()
    assert "add --numbers q,first-tie\r" in asked and "add --plays o\r" in asked
    assert json.loads(done.stdout)["worst_case"]["loss"] == 0


@pytest.mark.parametrize(
    ("word", "function"),
    [
        ("best_move(board)", published.best_move),
        ("rows", lambda grid: divmod(published.best_move(sum(grid, [])), 3)),  # noqa: RUF017
        ("- 1", lambda board: published.best_move(board[1:]) + 1),
    ],
)
def test_the_recipes_for_a_player_of_one_mark(monkeypatch, word, function):
    monkeypatch.setitem(sys.modules, "my_player", SimpleNamespace(best_move=function))
    recipes = re.findall(r"(?s)```python\n(.*?)```", MANUAL)
    exec(recipes[0], names := {})
    exec(next(recipe for recipe in recipes if word in recipe), names)
    assert Explainer(names["policy"]).worst_case().loss == 0


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_manuals_javascript_writes_our_format():
    (code,) = re.findall(r"(?s)```js\n(.*?)```", MANUAL)
    assert len(code.splitlines()) <= 10
    Path("player.js").write_text(
        'exports.chooseMove = (b, mark) => mark === "X" ? b.indexOf(".") : b.lastIndexOf(".");'
    )
    Path("save.js").write_text(code)
    subprocess.run(["node", "save.js"], check=True)
    assert sorted(json.loads(Path("agent.json").read_text())["probabilities"]) == sorted(
        positions()
    )
    policy = as_policy("agent.json")
    for board in positions():
        cell = board.index(".") if board.count(".") % 2 else board.rindex(".")
        assert policy.probabilities(board)[cell] == 1
