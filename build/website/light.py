"""The light site: our page and the game, packed by pygbag, to run on pygbag's own runtime."""

import importlib.util
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from website.exercises import LESSON, exercise_links
from website.folders import FIXED_TIME, ROOT, Files, digest, read, write
from website.handouts import LAB, SOURCE, handouts, source_zip
from website.html import UNPUBLISHED, Addresses, page, source
from website.pictures import early_pictures, preview_tags

PROGRAM = ("main.py", "game", "explain", "assets")
TOOLS = {
    "pygbag": "pygbag",
    "PIL": "Pillow",
    "markdown_it": "markdown-it-py",
    "setuptools": "setuptools",
}


class LightSite(NamedTuple):
    """The light site, and the parts of its page that the self-contained site shares."""

    files: Files
    pictures_script: str
    head: str
    references: dict[str, str]


def light_site(
    root: Path = ROOT, pictures: bool = True, addresses: Addresses = UNPUBLISHED
) -> LightSite:
    """`root` holds the program. One that is not our game must be built without `pictures`."""
    for module, name in TOOLS.items():
        if not importlib.util.find_spec(module):
            raise ValueError(f'{name} is missing. Install it with: pip install ".[web]"')
    program = read(root, *PROGRAM)
    site, script, head = handouts(), "", ""
    if pictures:
        drawn, script = early_pictures(program, exercise_links(LESSON.read_text("utf-8")))
        site, head = site | drawn, preview_tags(addresses.site)
    if not addresses.source:
        site[SOURCE] = source_zip()
    references = {"lab": LAB, "source": addresses.source or SOURCE}
    template = page(
        "{{cookiecutter.archive}}",
        source("loaders/pygbag.js"),
        references,
        pictures=script,
        head=head,
        body=source("loaders/pygbag.html"),
    )
    return LightSite(site | _packed_by_pygbag(program, template.encode()), script, head, references)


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
