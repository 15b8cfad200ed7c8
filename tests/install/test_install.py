"""The package as users install it, run from outside the checkout. Needs a package index."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
OPEN_THE_GAME = """
import os, pygame
pygame.display.flip = lambda: os._exit(7)
from game.cli import main
main(["--policy", "q-learner"])
"""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_install(source, tmp_path):
    def run(*command, status=0):
        done = subprocess.run(command, cwd=tmp_path, env=CLEAN, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout

    run(sys.executable, "-m", "venv", "venv")
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(scripts / "pip", "wheel", "--no-deps", ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    run(scripts / "pip", "install", requirement)

    listed = run(scripts / "pip", "show", "--files", "sverl-tac-toe").partition("Files:")[2].split()
    tops = {Path(name).parts[0] for name in listed if "dist-info" not in name}
    assert tops == {"..", "explain", "game"}  # ".." leads to the command.

    (tmp_path / "mine.py").write_text("act = lambda view: [1] * 9")
    options = ["--json", "--png", "why.png", "--policy", "mine:act", "--opponent", "q-learner"]
    found = json.loads(run(scripts / "sverl-tac-toe", "explain", "----O-X-X", *options))
    assert found["full"] < -0.8 and (tmp_path / "why.png").stat().st_size > 10_000
    run(scripts / "python", "-c", OPEN_THE_GAME, status=7)
