"""Times every interface and prints a table: python build/benchmark.py [PART ...]

The unit is one exact solve of a ready-made 9-player game by shapiq, in this run, on one thread.
"""

import argparse
import importlib
import os
import pkgutil
import platform
import sys
from pathlib import Path

PARTS = [part.name for part in pkgutil.iter_modules([str(Path(__file__).with_name("benchmarks"))])]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # This checkout's game.
    os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Commands run as installed: compiled once.
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Measured | Target |\n|---|---|---|")
    for part in parts:
        for row in importlib.import_module(f"benchmarks.{part}").rows():
            print(f"| {' | '.join(row)} |", flush=True)
