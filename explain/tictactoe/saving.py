"""Writes a file whole, or not at all."""

import os


def write_whole(name: str | os.PathLike[str], data: bytes, overwrite: bool = True) -> None:
    """Writes a draft beside the file, and then renames it. A ValueError names any fault.

    A file that is replaced keeps its permissions.
    """
    from pathlib import Path  # Importing it takes milliseconds, which most runs can do without.

    path = Path(name).expanduser()
    try:
        if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
            path.write_bytes(data)
            return
        real = Path(os.path.realpath(path))
        draft = real.with_name(f".{os.urandom(8).hex()}.part")
        try:
            if os.path.lexists(real):
                real.open("ab").close()  # A rename would get round a file's being read-only.
                draft.touch(0o600)
                draft.chmod(real.stat().st_mode)
            draft.write_bytes(data)
            if not overwrite:
                real.touch(exist_ok=False)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ValueError(
            f"Cannot write {str(path)!r}: {error.strerror}. Name a file that you can write to."
        ) from None
