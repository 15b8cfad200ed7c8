"""The light site: our page and the game, packed by pygbag, to run on pygbag's own runtime."""

import importlib.util
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from website.exercises import exercises_page
from website.folders import ROOT, Files, digest, read, write
from website.html import page, source
from website.pictures import opening_pictures

PROGRAM = ("main.py", "game", "explain", "assets")
TOOLS = {"pygbag": "pygbag", "PIL": "Pillow", "markdown_it": "markdown-it-py"}
FIXED_TIME = 1_700_000_000  # For every file, so that the same sources give the same bytes.


def light_site(root: Path = ROOT, pictures: bool = True) -> tuple[Files, str]:
    """Every file of the site, and the script with which its page shows the opening pictures.

    `root` holds the program. One that is not our game must be built without `pictures`.
    """
    for module, name in TOOLS.items():
        if not importlib.util.find_spec(module):
            raise ValueError(f'{name} is missing. Install it with: pip install ".[web]"')
    program = {path: data for name in PROGRAM for path, data in read(root, name).items()}
    site, script = opening_pictures(program) if pictures else ({}, "")
    template = page(
        "{{cookiecutter.archive}}",
        source("loaders/pygbag.js"),
        body=source("loaders/pygbag.html"),
        pictures=script,
    )
    site |= _packed_by_pygbag(program, template.encode())
    site["exercises.html"] = exercises_page((ROOT / "docs/teaching.md").read_text("utf-8")).encode()
    return site, script


def _packed_by_pygbag(program: Files, template: bytes) -> Files:
    """The page, its icon, and the program as a zip, which pygbag calls an .apk."""
    with tempfile.TemporaryDirectory() as folder:
        # pygbag packs whatever it finds, so it is shown a copy. It names the zip after the folder.
        app = Path(
            folder, f"sverl-{digest(template, *map(str.encode, program), *program.values())}"
        )
        write(app, program)
        for name in program:
            os.utime(app / name, (FIXED_TIME, FIXED_TIME))
        write(app.parent, {"index.tmpl": template})
        # With a local template and icon, pygbag downloads nothing.
        local = ["--template", "index.tmpl", "--icon", str(app / "assets/icon.png")]
        run = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", "pygbag", "--build", "--no_opt", *local, str(app)],
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        site = read(app / "build/web")
    if run.returncode or "index.html" not in site:
        raise ValueError(f"pygbag failed:\n{run.stdout}{run.stderr}")
    return {name: site[name] for name in ("index.html", "favicon.png", f"{app.name}.apk")}
