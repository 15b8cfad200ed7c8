"""Imports go one way, and the game uses a short, stated part of `explain`."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from manual import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text("utf-8").partition("## `game`")[2]
LAYERS = re.findall(r"(?m)^\| `(\w+)(?:/|\.py)` ", PAGE)
"""The table lists the parts from the bottom up."""
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in ("game", "explain")
    for path in (ROOT / folder).rglob("*.py")
}


def imports(module):
    package = ".".join(FILES[module].relative_to(ROOT).parts[:-1])
    source = re.sub(r"if TYPE_CHECKING:\n( .*\n|\n)+", "", FILES[module].read_text("utf-8"))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            named = (f"{source}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else source for name in named)


GRAPH = {module: set(imports(module)) for module in FILES if module.startswith("game.")}


def part(module):
    return module.split(".")[1]


def test_each_part_imports_only_those_below_it():
    assert set(map(part, GRAPH)) == set(LAYERS)
    edges = [(a, b) for a, needs in GRAPH.items() for b in needs if b in GRAPH]
    assert ("game.app", "game.display") in edges
    assert [(a, b) for a, b in edges if LAYERS.index(part(b)) > LAYERS.index(part(a))] == []
    TopologicalSorter(GRAPH).prepare()  # Raises on a cycle.


def test_the_game_uses_the_stated_part_of_explain():
    stated = re.findall(
        r"`(explain[\w.]*)`", PAGE.partition("imports only these")[2].split("\n\n")[0]
    )
    used = {name for needs in GRAPH.values() for name in needs if name.startswith("explain")}
    assert used == set(stated)


def test_the_state_holds_no_words_no_solver_and_no_pygame():
    needs = {name for module in GRAPH if part(module) == "state" for name in GRAPH[module]}
    assert needs and not [name for name in needs if re.match(r"pygame|explain\.report", name)]
    assert not any("Explainer" in path.read_text("utf-8") for path in ROOT.glob("game/state/*.py"))


def test_the_commands_reach_the_game_through_launch_and_links_alone():
    needs = {name for module in GRAPH if part(module) == "cli" for name in GRAPH[module]}
    assert {part(name) for name in needs if name in GRAPH} <= {"cli", "launch", "saved", "shell"}
