"""The package as users install it, run from outside the checkout. Needs a package index."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from website.folders import write
from website.handouts import handouts

ROOT = Path(__file__).parents[2]
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
FIND_NAMES = """
from importlib.util import find_spec
print(*filter(find_spec, ["assets", "explain", "game", "main", "sverl_tac_toe", "tests"]))
"""
MINE = """
def act(view):
    from game.rules import CELLS
    return [1 / CELLS] * CELLS
"""
OPEN_THE_GAME = """
import os, pygame
pygame.Window = type("Spy", (pygame.Window,), {"flip": lambda window: os._exit(7)})
from sverl_tac_toe.cli import main
main(["--policy", "q-learner"])
"""


@pytest.mark.parametrize("source", ["wheel", "git", "editable"])
def test_install(source, tmp_path):
    def run(*command, status=0):
        done = subprocess.run(command, cwd=tmp_path, env=CLEAN, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    run(sys.executable, "-m", "venv", "venv")
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    clone = tmp_path / "clone"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "pyodide", "*.egg-info"))
    sources = set((clone / "build").rglob("*"))
    requirement = ["-e", clone] if source == "editable" else [f"git+{ROOT.as_uri()}"]
    if source == "wheel":
        write(tmp_path, handouts())  # The wheel is the one that the site offers.
        requirement = list(tmp_path.glob("*.whl"))
    run(scripts / "pip", "install", *requirement)
    assert set((clone / "build").rglob("*")) == sources
    assert run(scripts / "python", "-c", FIND_NAMES).split() == ["explain", "sverl_tac_toe"]

    (tmp_path / "game").mkdir()  # The user's own, which any regular package would shadow.
    (tmp_path / "game/rules.py").write_text("CELLS = 9")
    (tmp_path / "mine.py").write_text(MINE)
    assert run(scripts / "python", "-c", "import mine; print(len(mine.act(0)))").strip() == "9"
    options = ["--json", "--png", "why.png", "--policy", "mine:act", "--opponent", "q-learner"]
    found = json.loads(run(scripts / "sverl-tac-toe", "explain", "----O-X-X", *options))
    assert found["full"] < -0.8 and (tmp_path / "why.png").stat().st_size > 10_000
    run(scripts / "python", "-c", OPEN_THE_GAME, status=7)

    if source == "wheel":  # The other pygame writes over ours, and our advice mends that.
        picture = scripts / "sverl-tac-toe", "explain", "----O-X-X", "--png", "again.png"
        run(scripts / "pip", "install", "pygame")
        (line,) = run(*picture, status=2).splitlines()
        for advice in re.findall(r"`pip (.*?)`", line):
            run(scripts / "pip", *advice.split())
        run(*picture)
