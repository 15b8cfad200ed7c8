"""`pip install pygame` writes over pygame-ce. tests/install does so with the real package."""

import os
import subprocess
import sys

import pytest
from manual import ROOT


@pytest.mark.parametrize(
    "words", ["", "--policy random", "explain X........ --png a.png", "explain --link moves=a1"]
)
def test_every_way_to_a_picture_says_in_one_line_how_to_mend_it(tmp_path, words):
    (tmp_path / "pygame.py").touch()
    run = subprocess.run(
        [sys.executable, ROOT / "main.py", *words.split()],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    (line,) = run.stderr.splitlines()
    assert run.returncode == 2 and "needs pygame-ce" in line and "pip uninstall" in line
