"""Files that are made by a program and committed. Each module has a `main()`."""

import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[2]))  # This checkout's game and explain.
