"""Writes a command so that it can be pasted into this system's shell."""

import re
import shlex
import sys
from collections.abc import Sequence


def command_line(words: Sequence[str]) -> str:
    """The words as one line, quoted for cmd.exe on Windows and for a POSIX shell elsewhere."""
    if sys.platform == "win32":
        return " ".join(map(_quoted_for_cmd, words))
    return shlex.join(words)


def _quoted_for_cmd(word: str) -> str:
    """In double quotes if it needs them. cmd.exe expands % even there, so % is left outside."""
    if "%" in word:
        return "^%".join(part and _quoted_for_cmd(part) for part in word.split("%"))
    if re.fullmatch(r"[\w.:/\\=+-]+", word):
        return word
    # Backslashes are doubled only before a quote, and a quote inside quotes is written twice.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
