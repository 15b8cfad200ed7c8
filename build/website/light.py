"""The light site: our page and the game, packed by pygbag, to run on pygbag's own runtime."""

import hashlib
import importlib.util
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from website.html import page, source

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ("main.py", "game", "explain", "assets")
FIXED_TIME = 1_700_000_000  # For every file, so that the same sources give the same bytes.

Files = dict[str, bytes]
"""Contents, by relative path."""


def light_site(root: Path = ROOT) -> Files:
    """The page, its icon, and the program at `root` as a zip, which pygbag calls an .apk."""
    if not importlib.util.find_spec("pygbag"):
        raise ValueError('pygbag is missing. Install it with: pip install ".[web]"')
    program = {path: data for name in PROGRAM for path, data in read(root, name).items()}
    template = page(
        "{{cookiecutter.archive}}", source("loaders/pygbag.js"), body=source("loaders/pygbag.html")
    ).encode()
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


def digest(*contents: bytes) -> str:
    """Files are named for their contents, so that no cache can serve an older one."""
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:10]


def read(folder: Path, part: str = "") -> Files:
    """Every file in `folder`, or in that part of it, but for hidden ones and Python's caches."""
    paths = sorted(
        path.relative_to(folder) for path in [folder / part, *(folder / part).rglob("*")]
    )
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if (folder / path).is_file()
        and not any(name.startswith((".", "__pycache__")) for name in path.parts)
    }


def write(folder: Path, files: Files) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
