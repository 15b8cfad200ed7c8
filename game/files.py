"""Writes a file whole or not at all."""

import contextlib
import os
from pathlib import Path


def write_whole(path: Path, data: bytes, overwrite: bool = True) -> None:
    """Raises a ValueError that names the path and the cause."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
            path.write_bytes(data)
        else:
            _write_and_rename(path.resolve(), data, overwrite)
    except OSError as error:
        raise ValueError(
            f"Cannot write {str(path)!r}: {error.strerror}. Use a folder that you can write to."
        ) from None


def _write_and_rename(path: Path, data: bytes, overwrite: bool) -> None:
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        draft.write_bytes(data)
        if not overwrite:
            path.touch(exist_ok=False)
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
