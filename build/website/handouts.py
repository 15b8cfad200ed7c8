"""What a site offers beside the game: the exercises, the lab, our wheel and the source."""

import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from website.exercises import LESSON, lesson_page
from website.folders import FIXED_TIME, ROOT, Files, read, write, zipped
from website.lab import students_copy

LAB = "lab.ipynb"
SOURCE = "sverl-tac-toe-source.zip"
PACKAGE = ("pyproject.toml", "README.md", "LICENSE", "game", "explain", "assets")
BESIDE_THE_PACKAGE = (
    *("main.py", "CHANGELOG.md", "docs"),
    *("build/web.py", "build/website", "build/runtime.sh", "build/runtime"),
)
"""With the package, these are enough to build the site again."""


def handouts() -> Files:
    """The students' page, the teacher's page, the lab, and the wheel that the lab needs."""
    lesson = LESSON.read_text("utf-8")
    wheel, contents = _wheel()
    return {
        "exercises.html": lesson_page(lesson, wheel, with_answers=False).encode(),
        "answers.html": lesson_page(lesson, wheel, with_answers=True).encode(),
        LAB: students_copy().encode(),
        wheel: contents,
    }


def source_zip() -> bytes:
    """The project without its tests, and with the students' copy in place of the lab."""
    files = read(ROOT, *PACKAGE, *BESIDE_THE_PACKAGE) | {f"docs/{LAB}": students_copy().encode()}
    return zipped({f"sverl-tac-toe/{name}": data for name, data in files.items()})


@cache
def _wheel() -> tuple[str, bytes]:
    """Its name and its contents. It is built by setuptools itself, since pip would go online."""
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), read(ROOT, *PACKAGE))
        run = subprocess.run(
            [sys.executable, "-c", build],
            cwd=folder,
            env=os.environ | {"SOURCE_DATE_EPOCH": str(FIXED_TIME)},
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        if run.returncode:
            raise ValueError(f"setuptools could not build the wheel:\n{run.stderr}")
        (wheel,) = read(Path(folder, "dist")).items()
    return wheel
