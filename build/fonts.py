"""Cuts the bundled fonts down to the characters that we use: python build/fonts.py ROBOTO_FOLDER

The source is Debian's fonts-roboto-unhinted. Needs fonttools.
"""

import sys
from pathlib import Path

from fontTools import subset

ASSETS = Path(__file__).resolve().parents[1] / "assets"
# Our own punctuation, and Latin, Greek and Cyrillic letters for the names of users' files.
CHARACTERS = "20-7E,A0-17F,391-3C9,401-45F,2013,2019,2026,2039,203A,2212"


if __name__ == "__main__":
    for name in ("Roboto-Regular.ttf", "Roboto-Medium.ttf"):
        source = next(Path(sys.argv[1]).rglob(name))
        options = [f"--unicodes={CHARACTERS}", "--layout-features=kern", "--notdef-outline"]
        subset.main([str(source), *options, f"--output-file={ASSETS / name}"])
