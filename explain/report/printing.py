"""Text that `print` can write anywhere, such as to a file or a pipe on Windows."""

import sys

PLAIN = str.maketrans({"−": "-", "·": "|", "…": "...", "×": "x", "’": "'"})


def printable(text: str) -> str:
    """Our own signs in ASCII. Letters of a user's name that the output lacks become escapes."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.translate(PLAIN).encode(encoding, "backslashreplace").decode(encoding)
