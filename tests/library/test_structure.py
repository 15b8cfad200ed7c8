"""The public names, the direction of imports, and what the general core promises."""

import ast
import os
import pickle
import re
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import direct
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import explain
from explain import METHODS, Explainer, compare, positions
from explain.sverl.methods import BY_NAME
from explain.sverl.sums import over_agreeing
from explain.tictactoe.tables import action_sums, state_sums
from explain.tictactoe.views import POSITIONS, VIEWS, all_views, batches

ROOT = Path(__file__).parents[2]
LAYERS = ("sverl", "tictactoe", "report")
BOARD = "....O.X.X"


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): path for path in (ROOT / "explain").rglob("*.py")}


def imports(module):
    """All that it imports: late, and for type checkers alone, too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in named)


def layer(module):
    """The modules directly in `explain` come last."""
    folder = [*module.split("."), ""][1]
    return LAYERS.index(folder) if folder in LAYERS else len(LAYERS)


def run_python(code, folder=ROOT, **environment):
    environment = (
        os.environ | {"PYTHONPATH": str(folder), "PYTHONIOENCODING": "utf-8"} | environment
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode(environment["PYTHONIOENCODING"])


def test_imports_go_one_way():
    graph = {module: set(imports(module)) & set(MODULES) for module in MODULES}
    assert "explain.sverl.sight" in graph["explain.sverl.methods"]
    upward = [(a, b) for a, needs in graph.items() for b in needs if layer(b) > layer(a)]
    assert not upward
    TopologicalSorter(graph).prepare()  # Raises on a cycle.


def test_it_needs_numpy_only():
    roots = {name.split(".")[0] for module in MODULES for name in imports(module)}
    assert roots - sys.stdlib_module_names <= {"explain", "numpy", "matplotlib", "open_spiel"}
    loaded = run_python("import explain, sys; print(*sys.modules)").split()
    assert not [name for name in loaded if re.search("matplotlib|spiel|plots|mdp", name)]


def test_the_public_names_are_the_documented_ones():
    released = (
        "CELL_NAMES METHODS Explainer Explanation Mistake Outcomes Policy Settings Table "
        "as_policy parse_board positions shapley_values"
    )
    assert set(released.split()) <= set(explain.__all__)
    manual = (ROOT / "docs/library.md").read_text("utf-8")
    calls = [name for name in dir(Explainer) if not name.startswith("_")]
    for name in *explain.__all__, *calls:
        assert re.search(rf"`{name}\b", manual), f"{name} is not in docs/library.md"
    assert all(getattr(explain, name) for name in explain.__all__)
    assert METHODS == ("shapley", "sverl-local", "sverl-global", "value")


def test_the_tables_hold_the_general_sums():
    views, luck = all_views(), np.random.default_rng(0)
    x = luck.random((VIEWS, 9)) * views.legal * (luck.random((VIEWS, 1)) < 0.3)
    by_state, by_move = state_sums(x.sum(axis=1)), action_sums(x)
    for batch in batches(np.append(0, luck.choice(POSITIONS, 300))):
        general = over_agreeing(views.cells, x, batch.rows)
        legal = np.take_along_axis(general, batch.moves[..., None], axis=1)
        assert_allclose(by_move(batch), legal, rtol=1e-12)  # Zeros must be exact.
        assert_allclose(by_state(batch), general.sum(axis=1), rtol=1e-12)


def test_the_recipe_for_a_method_changes_one_file_and_gets_its_own_labels(tmp_path):
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    recipe = re.search(r"(?s)\*\*A method\.\*\*.*?```python\n(.*?)```", page)[1]
    shutil.copytree(ROOT / "explain", tmp_path / "explain")
    methods = tmp_path / "explain/sverl/methods.py"
    methods.write_text(
        methods.read_text("utf-8").replace("# A new method goes here.", recipe), "utf-8"
    )
    printed = run_python(
        "from explain import *\n"
        "explainer = Explainer()\n"
        "list(explainer.prepare(METHODS[-1]))\n"
        f"result = explainer.explain('{BOARD}', METHODS[-1])\n"
        "print(len(explainer.explain_all('doubt').values), result.baseline, result)\n"
        "mdp = MDP([[0], [1]], [[[0, 0]] * 2] * 2, [[1, 0], [0, 1]], [0.5, 0.5])\n"
        "print(mdp.explainer(mdp.optimal_policy()).explain(0, 'doubt').sentence())",
        tmp_path,
    )
    rows, baseline, text = printed.split(" ", 2)
    chances = direct.Direct(direct.minimax, direct.minimax).game(BOARD, "shapley")[0]
    entropy = -sum(p * np.log2(p) for p in chances if p)
    assert (int(rows), float(baseline)) == (4520, pytest.approx(entropy))
    assert f"Minimax as O has {entropy:.2f} bits of doubt" in text
    assert "the agent has 1.00 bits of doubt. Seeing every feature, 0.00." in text
    assert "Bits:" in text and "Doubt | Minimax" in text and "score" not in text.lower()


@pytest.mark.parametrize("method", BY_NAME.values(), ids=BY_NAME)
def test_a_legends_ends_are_short(method):
    assert max(len(method.lowers), len(method.raises)) < 22


@pytest.mark.parametrize("method", BY_NAME)
def test_preparing_can_be_dropped_and_resumed(method):
    settings = {"policy": "q-learner@10000", "opponent": "casual"}
    whole = len(list(Explainer(**settings).prepare(method)))
    explainer = Explainer(**settings)
    stale = explainer.prepare(method)
    done = len(list(islice(stale, 5))) + len(list(explainer.prepare(method, BOARD)))
    while steps := len(list(islice(explainer.prepare(method), 7))):
        done += steps
        assert done < whole + 30
    list(stale)
    assert not list(explainer.prepare(method))
    expected = Explainer(**settings).explain_all(method).values
    assert_allclose(explainer.explain_all(method).values, expected, atol=1e-14)


def test_overall_can_be_prepared_in_short_steps():
    explainer = Explainer(opponent="casual")
    list(islice(explainer.prepare_overall(), 20))
    list(explainer.prepare("sverl-global"))
    assert len(list(explainer.prepare_overall())) > 20
    assert not list(explainer.prepare_overall())
    explainer.overall().game[:] = 7
    assert_allclose(explainer.overall().game, Explainer(opponent="casual").overall().game)


def test_switching_between_compared_agents_solves_nothing_again():
    both = compare("q-learner@1000", "q-learner")
    for explainer in both.first, both.second:
        assert list(explainer.prepare("sverl-global"))
    both.explain(BOARD, "sverl-global")
    assert not [*both.first.prepare("sverl-global"), *both.second.prepare("sverl-global")]


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_results_print_in_any_encoding(encoding):
    printed = run_python(
        "from explain import *\n"
        "def agent(view): return [1 / 9] * 9\n"
        "agent.__name__ = '\\u65e5' * 40\n"
        "explainer = Explainer(agent)\n"
        f"result = explainer.explain('{BOARD}')\n"
        "print(result, result.sentence(), explainer, explainer.explain_all())\n"
        f"print(explainer.mistake('{BOARD}'), compare(agent, 'random'), explainer.worst_case())",
        PYTHONIOENCODING=encoding,
    )
    assert "loss -1" in printed and "which scores -1.00" in printed


@pytest.mark.parametrize("policy", ["random", "q-learner@1000", direct.minimax])
def test_a_pool_of_processes_can_explain(policy):
    explainer, boards = Explainer(policy, gamma=0.9), positions()[::1000]
    with get_context("spawn").Pool(1) as pool:
        results = pool.map(explainer.explain, boards)
    assert list(map(repr, results)) == [repr(explainer.explain(board)) for board in boards]


def test_pickles_are_small_and_whole():
    both = compare("q-learner@1000", "minimax", opponent="casual", seat="o")
    results = both.explain(BOARD, "sverl-global")
    assert len(pickle.dumps(both)) < 100_000  # Its tables take 60 MB.
    assert len(pickle.dumps(results[0])) < 6_000
    for copy, result in zip(
        pickle.loads(pickle.dumps(both)).explain(BOARD, "sverl-global"), results, strict=True
    ):
        assert_array_equal(copy.game, result.game)
    first = both.first
    for value in first.explain_all(), first.worst_case(), first.blunder(first.blunders()[0]):
        assert repr(pickle.loads(pickle.dumps(value))) == repr(value)
