"""The Python modules that the self-contained site ships, as tracer/trace.py finds them."""

import io
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from website.folders import Files, read, unzipped, write
from website.html import HERE, source

WHEELS = ("numpy-*.whl", "pygame_ce-*.whl")


def module_packs(runtime: Path, program: Files) -> Files:
    """A tar of compiled modules for each of the standard library, numpy, pygame and the game.

    The game's tar also holds the program's other files, such as its fonts.
    """
    if not (node := shutil.which("node")):
        raise ValueError("Bundling a runtime needs Node.js, and there is no `node` on PATH.")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        write(work / "game", program | {"boot.py": source("loaders/boot.py").encode()})
        write(work / "library", unzipped((runtime / "python_stdlib.zip").read_bytes()))
        for pattern in WHEELS:
            write(work / "packages", unzipped(next(runtime.glob(pattern)).read_bytes()))
        for place in work, work / "stubs":  # The second copy tells the tracer which are stubs.
            write(place, read(HERE / "tracer/stubs"))
        command = [node, str(HERE / "tracer/run.mjs"), str(runtime.resolve()), folder]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600)
        if run.returncode:
            raise ValueError(f"The game does not load in the browser's Python:\n{run.stderr}")
        data_files = {name: data for name, data in program.items() if not name.endswith(".py")}
        packs = {
            "library": read(work / "out/library"),
            "numpy": read(work / "out/packages", "numpy"),
            "pygame": read(work / "out/packages", "pygame"),
            "game": read(work / "out/game") | data_files,
        }
    return {f"{name}.tar": tar_of(files)[0] for name, files in packs.items()}


def tar_of(files: Files) -> tuple[bytes, list[int]]:
    """A plain tar, and where each file's contents start in it."""
    buffer, starts = io.BytesIO(), []
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for name, data in files.items():
            if len(name.encode()) > tarfile.LENGTH_NAME:
                raise ValueError(f"The page cannot unpack a path as long as {name}")
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            starts.append(buffer.tell() + tarfile.BLOCKSIZE)
            tar.addfile(entry, io.BytesIO(data))
    return buffer.getvalue(), starts
