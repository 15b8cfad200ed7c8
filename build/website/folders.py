"""Folders and zips, as dicts of their files' contents."""

import hashlib
import io
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Files = dict[str, bytes]
"""Contents, by relative path."""


def digest(*contents: bytes) -> str:
    """A short hash. Files are named for their contents, so that no cache can serve an older one."""
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:10]


def read(folder: Path, part: str = "") -> Files:
    """Every file in `folder`, or in that part of it, except hidden ones and Python's caches."""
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
    """Writes the files under `folder`, making any folders that they need."""
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def unzipped(data: bytes) -> Files:
    """The files in a zip."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
