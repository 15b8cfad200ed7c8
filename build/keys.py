"""Writes the keys that Help lists into docs/playing.md: python build/keys.py"""

import re
import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # To import this checkout's code.

from game.commands import key_table
from game.opening import OPENING

PAGE = Path(__file__).resolve().parents[1] / "docs/playing.md"


def with_keys(page: str) -> str:
    """The page's text, with today's keys in its table."""
    rows = "".join(f"| `{key}` | {meaning} |\n" for key, meaning in key_table(OPENING))
    table = "| Key | Does |\n|---|---|\n" + re.sub(
        r"(?<=\w) (or|to) (?=[^|]*` \|)", r"` \1 `", rows
    )
    return re.sub(r"(?m)^\| Key \| Does \|\n(\|.*\n)+", lambda _: table, page)


if __name__ == "__main__":
    PAGE.write_text(with_keys(PAGE.read_text("utf-8")), "utf-8")
