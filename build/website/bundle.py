"""The self-contained site: what pygbag packed, with as much of the runtime as the game can need."""

import base64
import functools
import json
import lzma
import struct
from pathlib import Path
from typing import Any

from website.folders import ROOT, Files, digest, read, unzipped
from website.html import UNPUBLISHED, Addresses, declare, page, source
from website.light import light_site
from website.modules import WHEELS, module_packs, tar_of

ONE_FILE = "sverl-tac-toe.html"
DECODER = "xz-decompress.min.js"
INTERPRETER = {
    "loader.mjs": "pyodide.mjs",
    "glue.mjs": "pyodide.asm.mjs",
    "interpreter.wasm": "pyodide.asm.wasm",
}
"""Pyodide's files, by what the page calls them."""
NEEDED = (*INTERPRETER.values(), "pyodide-lock.json", "python_stdlib.zip", *WHEELS, "licences")
DOWNLOADS = {
    "game": ("game.tar",),
    "runtime": (*INTERPRETER, "library.tar", "numpy.tar", "pygame.tar"),
}
"""The pieces in each download, in the order in which the page can use them. The game is apart, so
that a release which changes nothing else is a small download."""
HEAD = f"""\
<meta name="one-file" content="{ONE_FILE}">
<link rel="manifest" href="manifest.json">
<link rel="apple-touch-icon" href="favicon.png">
<link rel="license" href="licences.txt">"""


def bundled_site(
    runtime: Path, root: Path = ROOT, pictures: bool = True, addresses: Addresses = UNPUBLISHED
) -> Files:
    """Every file of the site. `runtime` is the output of build/runtime.sh.

    `root` holds the program. One that is not our game must be built without `pictures`.
    """
    for name in (*NEEDED, DECODER):
        if not any(runtime.glob(name)):
            raise ValueError(f"{runtime} has no {name}. Make it with: build/runtime.sh {runtime}")
    light, pictures_script, head, references = light_site(root, pictures, addresses)
    (apk,) = (name for name in light if name.endswith(".apk"))
    program = {name.removeprefix("assets/"): data for name, data in unzipped(light[apk]).items()}
    pieces = module_packs(runtime, program)
    pieces |= {piece: (runtime / name).read_bytes() for piece, name in INTERPRETER.items()}

    downloads, descriptions = {}, []
    for name, contents in DOWNLOADS.items():
        data, description = _download(name, {piece: pieces[piece] for piece in contents})
        downloads[description["file"]] = data
        descriptions.append(description)
    lock = (runtime / "pyodide-lock.json").read_text("utf-8")
    loader = declare(DOWNLOADS=descriptions, LOCK_FILE=lock) + "\n".join(
        source(f"loaders/{name}.js") for name in ("offline", "download", "bundled")
    )
    decoder = f"<script>{(runtime / DECODER).read_text('utf-8')}</script>"

    site = {name: data for name, data in light.items() if name not in (apk, "index.html")}
    site |= downloads
    site["manifest.json"] = _manifest(site["favicon.png"])
    site["licences.txt"] = _licences(runtime, program)
    site["worker.js"] = source("loaders/worker.js").encode()
    site[ONE_FILE] = _one_file(site, downloads, loader, decoder, addresses.source)
    index = functools.partial(
        page,
        loader=loader,
        references=references,
        head=head + HEAD + decoder,
        pictures=pictures_script,
    )
    site["index.html"] = index(f"sverl-{digest(index('').encode(), *site.values())}").encode()
    return site


def _download(name: str, pieces: Files) -> tuple[bytes, dict[str, Any]]:
    """The pieces as one .tar.xz, and what loaders/download.js needs to know about it."""
    tar, starts = tar_of(pieces)
    data = _compressed(tar)
    places = [
        {"name": piece, "file": f"sverl-{digest(body)}-{piece}", "at": at, "size": len(body)}
        for (piece, body), at in zip(pieces.items(), starts, strict=True)
    ]
    # Not ".xz", which a server might take for an encoding.
    return data, {"file": f"sverl-{name}-{digest(data)}.bin", "size": len(data), "pieces": places}


@functools.lru_cache(maxsize=4)
def _compressed(data: bytes) -> bytes:
    """As xz, with the one kind of checksum that the decoder knows."""
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 6, "pb": 0}]  # Nothing in it is aligned.
    return lzma.compress(data, check=lzma.CHECK_CRC32, filters=filters)


def _one_file(
    site: Files, downloads: Files, loader: str, decoder: str, source_address: str
) -> bytes:
    """The page, with the downloads, the icon and the licences inside it."""
    texts = {name: base64.b64encode(data).decode() for name, data in downloads.items()}
    texts["licences"] = site["licences.txt"].decode(errors="replace").replace("</", "< /")
    body = "\n".join(
        f'<script type="text/plain" id="{name}">{text}</script>' for name, text in texts.items()
    )
    icon = f"data:image/png;base64,{base64.b64encode(site['favicon.png']).decode()}"
    references = {"source": source_address} if source_address else {}  # No file is beside it.
    return page("", loader, references, head=decoder, body=body, icon=icon).encode()


def _manifest(icon: bytes) -> bytes:
    """What a phone needs to put the site on its home screen."""
    width, height = struct.unpack(">II", icon[16:24])
    manifest = {
        "name": "SVERL Tac Toe",
        "short_name": "SVERL",
        "start_url": "./",
        "display": "standalone",
        "background_color": "#3a2b3b",
        "theme_color": "#3a2b3b",
        "icons": [{"src": "favicon.png", "sizes": f"{width}x{height}", "type": "image/png"}],
    }
    return json.dumps(manifest, indent=1).encode()


def _licences(runtime: Path, program: Files) -> bytes:
    texts = {"SVERL Tac Toe": (ROOT / "LICENSE").read_bytes()}
    texts |= {name: data for name, data in program.items() if "LICENSE" in name}
    texts["Smaller works"] = source("notices.txt").encode()
    texts |= read(runtime / "licences")
    for pattern in WHEELS:
        wheel = unzipped(next(runtime.glob(pattern)).read_bytes())
        texts |= {name: data for name, data in wheel.items() if ".dist-info/licenses/" in name}
    rule = b"=" * 78
    parts = (b"\n".join([rule, name.encode(), rule, b"", text]) for name, text in texts.items())
    return b"\n\n".join([source("licences.txt").encode(), *parts])
