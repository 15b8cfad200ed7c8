"""The self-contained site: what pygbag packed, with as much of the runtime as the game can need."""

import base64
import gzip
import hashlib
import io
import json
import shutil
import struct
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

from website.html import HERE, page, source
from website.light import ROOT, Files, digest, light_site, read, write

INTERPRETER = "pyodide.asm.wasm"
GLUE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json")
WHEELS = ("numpy-*.whl", "pygame_ce-*.whl")
HEAD = """\
<link rel="manifest" href="manifest.json">
<link rel="apple-touch-icon" href="favicon.png">
<link rel="license" href="licences.txt">"""


def bundled_site(runtime: Path, root: Path = ROOT) -> Files:
    """`runtime` is the output of build/runtime.sh, and `root` holds the program."""
    if absent := [
        name for name in (*GLUE, INTERPRETER, *WHEELS, "licences") if not any(runtime.glob(name))
    ]:
        raise ValueError(f"{runtime} has no {absent[0]}. Make it with: build/runtime.sh {runtime}")
    light = light_site(root)
    (apk,) = (data for name, data in light.items() if name.endswith(".apk"))
    program = {name.removeprefix("assets/"): data for name, data in _unzipped(apk).items()}
    packages: Files = {}
    for pattern in WHEELS:
        packages |= _unzipped(next(runtime.glob(pattern)).read_bytes())

    packs = _compiled(runtime, program, packages)
    packs["library"] |= {name: (runtime / name).read_bytes() for name in GLUE}
    downloads = {name: _packed(files) for name, files in packs.items()}
    sent = {name: len(data) for name, data in downloads.items()}
    downloads["interpreter"] = (runtime / INTERPRETER).read_bytes()
    sent["interpreter"] = len(gzip.compress(downloads["interpreter"], 6))  # As a host sends it.

    site = {
        "favicon.png": light["favicon.png"],
        "manifest.json": _manifest(light["favicon.png"]),
        "licences.txt": _licences(runtime, program, packages),
    }
    parts = {}
    for name, data in downloads.items():
        file = f"sverl-{name}-{digest(data)}.{'bin' if name in packs else 'wasm'}"
        site[file] = data
        parts[name] = {"file": file, "size": len(data), "share": sent[name] / sum(sent.values())}

    loader = _declare(PARTS=parts) + source("loaders/bundled.js")
    worker = source("loaders/worker.js")
    release = f"sverl-{digest((page('', loader, HEAD) + worker).encode(), *site.values())}"
    hashes = {name: _integrity(data) for name, data in site.items()}
    site["worker.js"] = (_declare(RELEASE=release, FILES=hashes) + worker).encode()
    site["index.html"] = page(release, loader, HEAD).encode()
    return site


def _compiled(runtime: Path, program: Files, packages: Files) -> dict[str, Files]:
    """The modules that tracer/trace.py finds, and all the program's other files, by pack."""
    if not (node := shutil.which("node")):
        raise ValueError("Bundling a runtime needs Node.js, and there is no `node` on PATH.")
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        write(work / "game", program | {"boot.py": source("loaders/boot.py").encode()})
        write(work / "packages", packages)
        command = [node, str(HERE / "tracer/run.mjs"), str(runtime.resolve()), name]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600)
        if run.returncode:
            raise ValueError(f"The game does not load in the browser's Python:\n{run.stderr}")
        packs = {name: read(work / "out" / name) for name in ("library", "packages", "game")}
    packs["game"] |= {name: data for name, data in program.items() if not name.endswith(".py")}
    return packs


def _packed(files: Files) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for name, data in files.items():
            if len(name.encode()) > tarfile.LENGTH_NAME:
                raise ValueError(f"The page cannot unpack a path as long as {name}")
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return gzip.compress(buffer.getvalue(), mtime=0)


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


def _licences(runtime: Path, program: Files, packages: Files) -> bytes:
    texts = {"SVERL Tac Toe": (ROOT / "LICENSE").read_bytes()}
    texts |= {name: data for name, data in program.items() if "LICENSE" in name}
    texts |= read(runtime / "licences")
    texts |= {name: data for name, data in packages.items() if ".dist-info/licenses/" in name}
    rule = b"=" * 78
    parts = (b"\n".join([rule, name.encode(), rule, b"", text]) for name, text in texts.items())
    return b"\n\n".join([source("licences.txt").encode(), *parts])


def _unzipped(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _declare(**constants: object) -> str:
    return "".join(f"const {name} = {json.dumps(value)};\n" for name, value in constants.items())


def _integrity(data: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()
