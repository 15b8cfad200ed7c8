"""Builds the static site in build/web/, and build/web.zip for itch.io.

With no option it is the light site, which takes Python from pygbag's CDN.
"""

import argparse
import contextlib
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from website.bundle import bundled_site
from website.folders import ROOT, write, zipped
from website.hosting import hosted
from website.html import UNPUBLISHED, Addresses
from website.light import light_site

BUILD = ROOT / "build"
RUNTIME = Path(os.environ.get("SVERL_RUNTIME", BUILD / "pyodide"))


def build(
    site: Path,
    runtime: Path | None = None,
    root: Path = ROOT,
    pictures: bool = True,
    addresses: Addresses = UNPUBLISHED,
) -> None:
    """Replaces `site`, and the zip beside it, once the new one is complete.

    With a `runtime` it is the self-contained site, and otherwise the light one. `root` holds the
    program. One that is not our game must be built without `pictures`.
    """
    ours = any(site.glob("sverl-*.apk")) or any(site.glob("sverl-game-*.bin"))
    if site.exists() and any(site.iterdir()) and not ours:
        raise ValueError(f"{site} holds something other than an earlier build. Name a new folder.")
    if runtime:
        files = bundled_site(runtime, root, pictures, addresses)
    else:
        files = light_site(root, pictures, addresses).files
    if site.exists():
        shutil.rmtree(site)
    write(site, files)
    site.with_name(f"{site.name}.zip").write_bytes(zipped(files))


def cached_runtime() -> Path:
    """Builds the runtime, unless it is there and its recipe has not changed."""
    otherwise = "For the light site, leave out --self-contained."
    if not shutil.which("bash"):
        raise ValueError(f"Build the runtime with Docker, as docs/web.md shows. {otherwise}")
    if subprocess.run(["bash", BUILD / "runtime.sh", RUNTIME]).returncode:
        raise ValueError(f"Could not build the runtime: see the message above. {otherwise}")
    return RUNTIME


@contextlib.contextmanager
def built_site() -> Iterator[str]:
    """The address of a self-contained site that lasts as long as the context."""
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder, "web"), RUNTIME)
        with hosted(Path(folder, "web")) as address:
            yield address


def check(site: Path) -> None:
    """Plays a move in Chromium. Only the light site may use the network, for pygbag's live CDN."""
    try:
        from website.visit import play_a_move
    except ModuleNotFoundError:
        raise ValueError('--check needs Playwright: pip install ".[browser]"') from None
    with hosted(site) as address:
        print(f"Chromium played a move: {play_a_move(address, online=any(site.glob('*.apk')))}")


def serve(site: Path, port: int) -> None:
    """Serves the site on this machine until Ctrl-C."""
    with hosted(site, port) as address, contextlib.suppress(KeyboardInterrupt):
        print(f"Serving at {address} (Ctrl-C stops)", flush=True)
        while True:
            time.sleep(3600)


def published_at(site: str, source: str) -> Addresses:
    """The addresses that the options give. On GitHub, the source is by default the repository."""
    if not source and (repository := os.environ.get("GITHUB_REPOSITORY")):
        source = f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{repository}"
    for address in filter(None, (site, source)):
        if not re.fullmatch(r'https?://[^\s"<>]+', address):
            raise ValueError(f"{address!r} is not a whole address, such as https://example.org/a/")
    return Addresses(site and site.removesuffix("index.html").rstrip("/") + "/", source)


def main() -> None:
    """Runs `python build/web.py`."""
    parser = argparse.ArgumentParser(description=__doc__)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--self-contained", action="store_true", help="bundle the runtime, building it if need be"
    )
    kind.add_argument("--runtime", type=Path, metavar="DIR", help="bundle runtime.sh's output")
    parser.add_argument("--out", type=Path, default=BUILD / "web", metavar="DIR")
    parser.add_argument(
        "--address", default="", metavar="URL", help="where the site will be, for chats' previews"
    )
    parser.add_argument("--source", default="", metavar="URL", help="where Help finds the source")
    parser.add_argument("--check", action="store_true", help="then play a move in Chromium")
    parser.add_argument("--serve", action="store_true", help="then preview the site")
    parser.add_argument("--port", type=int, default=8000)
    options = parser.parse_args()
    try:
        addresses = published_at(options.address, options.source)
        runtime = cached_runtime() if options.self_contained else options.runtime
        build(options.out.resolve(), runtime, addresses=addresses)
        print(f"Built {options.out}", flush=True)
        if options.check:
            check(options.out)
        if options.serve:
            serve(options.out, options.port)
    except (OSError, ValueError) as error:
        parser.exit(2, f"web.py: {error}\n")
