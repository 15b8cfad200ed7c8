"""A progress bar on standard error, for work that turns out to be slow."""

import sys
import time
from collections.abc import Iterator

PATIENCE_SECONDS = 1.0
BAR_LENGTH = 25


def show_progress(work: Iterator[float], title: str) -> None:
    """Runs work that yields its share done. The bar appears after a second, and ends its line."""
    drawn, due = "", time.monotonic() + PATIENCE_SECONDS
    try:
        for share in work:
            if time.monotonic() > due:
                filled = "#" * int(BAR_LENGTH * share)
                bar = f"\r{title} [{filled:<{BAR_LENGTH}}] {int(100 * share)}%"
                if bar != drawn:
                    drawn = bar
                    print(bar, end="", file=sys.stderr, flush=True)
    finally:
        if drawn:
            print(file=sys.stderr)
