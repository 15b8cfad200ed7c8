"""Builds the static site in build/web/, and build/web.zip for itch.io.

With no option it is the light site, which takes Python from pygbag's CDN.
"""

import argparse
import contextlib
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from website.bundle import bundled_site
from website.hosting import hosted
from website.light import ROOT, light_site, write

BUILD = ROOT / "build"
RUNTIME = Path(os.environ.get("SVERL_RUNTIME", BUILD / "pyodide"))


def build(site: Path, runtime: Path | None = None, root: Path = ROOT) -> None:
    """Replaces `site`, and the zip beside it, once the new one is complete."""
    ours = any(site.glob("sverl-*.apk")) or any(site.glob("sverl-game-*.bin"))
    if site.exists() and any(site.iterdir()) and not ours:
        raise ValueError(f"{site} holds something other than an earlier build. Name a new folder.")
    files = bundled_site(runtime, root) if runtime else light_site(root)
    if site.exists():
        shutil.rmtree(site)
    write(site, files)
    with zipfile.ZipFile(site.with_name(f"{site.name}.zip"), "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def cached_runtime() -> Path:
    """Builds the runtime, unless it is there and its recipe has not changed."""
    if (
        not shutil.which("bash")
        or subprocess.run(["bash", BUILD / "runtime.sh", RUNTIME]).returncode
    ):
        raise ValueError(
            "Could not build the runtime, which needs Debian 12. Elsewhere, leave out "
            "--self-contained for the light site, or name a runtime built there with --runtime."
        )
    return RUNTIME


@contextlib.contextmanager
def built_site() -> Iterator[str]:
    """The address of a self-contained site that lasts as long as the context."""
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder, "web"), RUNTIME)
        with hosted(Path(folder, "web")) as address:
            yield address


def check(site: Path) -> None:
    """Only the light site is let out to the network, where it finds pygbag's live CDN."""
    try:
        from website.visit import play_a_move
    except ModuleNotFoundError:
        raise ValueError('--check needs Playwright: pip install ".[browser]"') from None
    with hosted(site) as address:
        print(f"Chromium played a move: {play_a_move(address, online=any(site.glob('*.apk')))}")


def serve(site: Path, port: int) -> None:
    with hosted(site, port) as address, contextlib.suppress(KeyboardInterrupt):
        print(f"Serving at {address} (Ctrl-C stops)", flush=True)
        while True:
            time.sleep(3600)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--self-contained", action="store_true", help="bundle the runtime, building it if need be"
    )
    kind.add_argument("--runtime", type=Path, metavar="DIR", help="bundle runtime.sh's output")
    parser.add_argument("--out", type=Path, default=BUILD / "web", metavar="DIR")
    parser.add_argument("--check", action="store_true", help="then play a move in Chromium")
    parser.add_argument("--serve", action="store_true", help="then preview the site")
    parser.add_argument("--port", type=int, default=8000)
    options = parser.parse_args()
    try:
        build(
            options.out.resolve(), cached_runtime() if options.self_contained else options.runtime
        )
        print(f"Built {options.out}", flush=True)
        if options.check:
            check(options.out)
        if options.serve:
            serve(options.out, options.port)
    except (OSError, ValueError) as error:
        parser.exit(2, f"web.py: {error}\n")
