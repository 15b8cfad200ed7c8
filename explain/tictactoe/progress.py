"""A progress bar on standard error, for work that turns out to be slow."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 1.0
BAR_LENGTH = 25


@contextmanager
def with_progress(items: list[int], title: str) -> Iterator[Iterator[int]]:
    """Offers an iterator over `items`. The bar appears after a second, and ends its own line."""
    drawn = ""

    def each_item() -> Iterator[int]:
        nonlocal drawn
        due = time.monotonic() + PATIENCE_SECONDS
        for done, item in enumerate(items, 1):
            yield item
            if time.monotonic() > due:
                filled = "#" * (BAR_LENGTH * done // len(items))
                bar = f"\r{title} [{filled:<{BAR_LENGTH}}] {100 * done // len(items)}%"
                if bar != drawn:
                    drawn = bar
                    print(bar, end="", file=sys.stderr, flush=True)

    try:
        yield each_item()
    finally:
        if drawn:
            print(file=sys.stderr)
