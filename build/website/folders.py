"""Folders and zips, as dicts of their files' contents."""

import hashlib
import io
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXED_TIME = 1_700_000_000  # For files in archives, so that the same sources give the same bytes.

Files = dict[str, bytes]
"""Contents, by relative path."""


def digest(*contents: bytes) -> str:
    """A short hash. Files are named for their contents, so that no cache can serve an older one."""
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:10]


def read(folder: Path, *parts: str) -> Files:
    """Every file in `folder`, or in those parts of it, except hidden ones and Python's caches."""
    tops = [folder / part for part in parts] or [folder]
    paths = sorted(path.relative_to(folder) for top in tops for path in [top, *top.rglob("*")])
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


def zipped(files: Files) -> bytes:
    """A zip of the files, with no dates in it."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unzipped(data: bytes) -> Files:
    """The files in a zip."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
