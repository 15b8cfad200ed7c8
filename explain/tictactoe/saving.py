"""Writes a policy in our own format, and any file whole or not at all."""

import contextlib
import os
import stat
from typing import TYPE_CHECKING

from explain.sverl.arrays import Floats, Indices
from explain.tictactoe.views import all_views

if TYPE_CHECKING:  # Importing it takes milliseconds, which most runs can do without.
    from pathlib import Path

FORMAT = 2


def policy_text(rows: Indices, table: Floats, estimates: Floats | None, samples: int | None) -> str:
    """JSON with a line for each of these positions. docs/formats.md describes it."""
    boards = all_views().boards

    def by_board(title: str, numbers: Floats) -> str:
        lines = zip(rows.tolist(), numbers[rows].tolist(), strict=True)
        listed = ",\n".join(f'  "{boards[row]}": {value}' for row, value in lines)
        return f'"{title}": {{\n{listed}\n}}'

    parts = [f'"format": {FORMAT}']
    if samples is not None:
        parts.append(f'"samples": {samples}')
    parts.append(by_board("probabilities", table))
    if estimates is not None:
        parts.append(by_board("own_estimates", estimates))
    return "{\n" + ",\n".join(parts) + "\n}\n"


def write_whole(path: "Path", data: bytes, overwrite: bool = True) -> None:
    """Keeps the permissions of a file that it replaces. A ValueError names any fault."""
    try:
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            mode = None
        if mode is None or stat.S_ISREG(mode):
            _write_and_rename(path.resolve(), data, mode, overwrite)
        else:  # A pipe or a device must not be replaced.
            path.write_bytes(data)
    except OSError as error:
        raise ValueError(
            f"Cannot write {str(path)!r}: {error.strerror}. Name a file that you can write to."
        ) from None


def _write_and_rename(path: "Path", data: bytes, mode: int | None, overwrite: bool) -> None:
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        if mode is not None:
            path.open("ab").close()  # A rename would get round a file's being read-only.
            draft.touch(0o600)
        draft.write_bytes(data)
        if mode is not None:
            draft.chmod(stat.S_IMODE(mode))
        if not overwrite:
            path.touch(exist_ok=False)
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
