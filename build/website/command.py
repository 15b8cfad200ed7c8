"""Builds the static site in build/web/, and build/web.zip for itch.io. Needs no network."""

import argparse
import contextlib
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent
ROOT = BUILD.parent
TEMPLATE = HERE / "index.tmpl"
# pygbag packs whatever it finds, so it is shown a copy of these alone.
SHIPPED = ("main.py", "game/**/*.py", "explain/**/*.py", "explain/**/*.npy", "assets/[!.]*")
RUNTIME_FILES = ("pyodide.mjs", "pyodide-lock.json", "numpy-*.whl", "pygame_ce-*.whl")
FIXED_TIME = 1_700_000_000  # For every file, so that the same sources give the same bytes.


def build(site: Path, runtime: Path | None = None) -> None:
    """Replaces `site`, and the zip beside it, once the new one is complete."""
    if not importlib.util.find_spec("pygbag"):
        raise ValueError('pygbag is missing. Install it with: pip install ".[web]"')
    if runtime and (absent := [name for name in RUNTIME_FILES if not any(runtime.glob(name))]):
        raise ValueError(f"{runtime} has no {absent[0]}. Make it with: build/runtime.sh {runtime}")
    if site.exists() and any(site.iterdir()) and not any(site.glob("sverl-*.apk")):
        raise ValueError(f"{site} holds something other than an earlier build. Name a new folder.")
    with tempfile.TemporaryDirectory() as folder:
        app = _stage(Path(folder))
        # Named for its contents, like the archive, so that no cache can serve an older one.
        own_cdn = f"runtime-{_digest([HERE / 'pythons.js', *_files(runtime)])}" if runtime else ""
        web = _pygbag(app, ["--cdn", f"./{own_cdn}/"] if runtime else [])
        if runtime:
            shutil.copytree(runtime, web / own_cdn / "pyodide", ignore=shutil.ignore_patterns(".*"))
            shutil.copy(HERE / "pythons.js", web / own_cdn)
        if site.exists():
            shutil.rmtree(site)
        shutil.copytree(web, site)
    with zipfile.ZipFile(site.with_name(f"{site.name}.zip"), "w") as archive:
        for path in _files(site):
            entry = zipfile.ZipInfo(path.relative_to(site).as_posix())
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


def serve(site: Path, port: int) -> None:
    # Not "localhost": there, pygbag's runtime expects a proxy of its own on port 8000.
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        print(f"Serving at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("[!.]*") if path.is_file())


def _digest(paths: list[Path]) -> str:
    contents = b"".join(path.name.encode() + path.read_bytes() for path in paths)
    return hashlib.sha256(contents).hexdigest()[:10]


def _stage(folder: Path) -> Path:
    """pygbag names the archive after the folder."""
    sources = sorted(path for pattern in SHIPPED for path in ROOT.glob(pattern))
    app = folder / f"sverl-{_digest([TEMPLATE, *sources])}"
    for source in sources:
        copy = app / source.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
        os.utime(copy, (FIXED_TIME, FIXED_TIME))
    return app


def _pygbag(app: Path, options: list[str]) -> Path:
    # With a local template and icon, pygbag downloads nothing.
    local = ["--template", str(TEMPLATE), "--icon", str(app / "assets/icon.png")]
    command = ["-m", "pygbag", "--build", "--no_opt", "--title", "SVERL Tac Toe", *local, *options]
    run = subprocess.run(
        [sys.executable, "-X", "utf8", *command, str(app)],
        cwd=app.parent,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    web = app / "build/web"
    if run.returncode or not (web / "index.html").exists():
        raise ValueError(f"pygbag failed:\n{run.stdout}{run.stderr}")
    (web / f"{app.name}.tar.gz").unlink()  # The page loads the zip, which pygbag calls .apk.
    return web


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runtime", type=Path, metavar="DIR", help="bundle runtime.sh's output")
    parser.add_argument("--out", type=Path, default=BUILD / "web", metavar="DIR")
    parser.add_argument("--serve", action="store_true", help="then preview the site")
    parser.add_argument("--port", type=int, default=8000)
    options = parser.parse_args()
    try:
        build(options.out.resolve(), options.runtime)
        print(f"Built {options.out}")
        if options.serve:
            serve(options.out, options.port)
    except (OSError, ValueError) as error:
        parser.exit(2, f"web.py: {error}\n")
