"""Writes a file whole, or not at all."""

import os
import stat
from contextlib import suppress


def write_whole(name: str | os.PathLike[str], data: bytes, overwrite: bool = True) -> None:
    """Writes a draft beside the file, and then renames it. A ValueError names any fault.

    A file that is replaced keeps its permissions.
    """
    from pathlib import Path  # Importing it takes milliseconds, which most runs can do without.

    path, mode, draft = Path(name).expanduser(), None, None
    try:
        with suppress(FileNotFoundError):
            mode = path.stat().st_mode
        if mode is not None and not stat.S_ISREG(mode):  # A pipe or a device must not be replaced.
            path.write_bytes(data)
            return
        real = path.resolve()
        draft = real.with_name(f".{os.urandom(8).hex()}.part")
        if mode is not None:
            real.open("ab").close()  # A rename would get round a file's being read-only.
            draft.touch(0o600)
        draft.write_bytes(data)
        if mode is not None:
            draft.chmod(stat.S_IMODE(mode))
        if not overwrite:
            real.touch(exist_ok=False)
        draft.replace(real)
    except OSError as error:
        raise ValueError(
            f"Cannot write {str(path)!r}: {error.strerror}. Name a file that you can write to."
        ) from None
    finally:
        if draft is not None:
            with suppress(OSError):
                draft.unlink()
