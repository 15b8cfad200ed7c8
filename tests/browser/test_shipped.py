"""The self-contained site lacks most of Python's and numpy's modules, but none that it needs.

The `desktop` and `phone` tabs also fail any test in which an import fails.
"""

import io
import pickle
import tarfile
import zipfile

import numpy as np
import pytest
from pages import python
from website.command import RUNTIME, build
from website.folders import ROOT, read, write
from website.hosting import hosted
from website.visit import Visit

from explain import AmbiguousPolicy, as_policy, positions

PROGRAM = {
    "main.py": """
import json, platform
import numpy as np

async def main():
    from game.deep import Player
    report = {"link": "", "spoken": Player().speak(), "outline": []}
    platform.window.gameHost.show(json.dumps(report))
    platform.window.gameHost.frame(0)
""",
    "game/deep/__init__.py": """
import numpy as np

class Player:
    def speak(self):
        try:
            np.ones(2) + np.array(["a", "b"])
        except TypeError as error:
            from .errors import word
            return word(error)

    def never_called(self):
        import sqlite3
""",
    "game/deep/errors.py": """
import numpy as np
from pathlib import Path

def word(error):
    import fractions
    try:
        import matplotlib
    except ImportError:
        pass
    text = Path(__file__).with_name("word.txt").read_text("cp1251")
    solved = np.linalg.solve([[2.0]], [6.0])
    return f"{text} {fractions.Fraction(1, 3)} {np.unique([2, 2])} {solved} {str(error)[:11]}"
""",
}


def shipped(folder):
    names = []
    for path in folder.glob("*.bin"):
        with tarfile.open(path) as download:
            for piece in download:
                if piece.name.endswith(".tar"):
                    with tarfile.open(fileobj=download.extractfile(piece)) as pack:
                        names += pack.getnames()
    return " ".join(names)


def test_what_a_program_can_reach_is_shipped_and_no_more(new_context, tmp_path):
    files = {name: source.encode() for name, source in PROGRAM.items()}
    write(tmp_path, files | read(ROOT, "assets") | {"game/deep/word.txt": "да".encode("cp1251")})
    build(tmp_path / "web", RUNTIME, tmp_path, pictures=False)
    with hosted(tmp_path / "web") as address:
        said = Visit(new_context(), address).settle()["spoken"]
    assert said == "да 1/3 [2] [3.] ufunc 'add'"
    assert "sqlite3" not in shipped(tmp_path / "web")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import typo", "No module named 'typo'"),
        ("import asyncio\nasync def main(): await asyncio.gather()", "main needs gather"),
    ],
)
def test_a_program_that_cannot_load_is_not_built(tmp_path, source, cause):
    write(tmp_path, {"main.py": source.encode()} | read(ROOT, "assets"))
    with pytest.raises(ValueError, match=cause):
        build(tmp_path / "web", RUNTIME, tmp_path, pictures=False)


def test_the_game_does_without_the_command_plots_and_most_of_numpy(built):
    names = shipped(built)
    assert "game/app.pyc" in names and "numpy/__init__.pyc" in names
    for unused in (
        "game/cli",
        "plots",
        "/tests/",
        "numpy/random",
        "numpy/fft",
        "numpy/ma/core",
        "asyncio/base_events",
        "_umath_linalg.cpython",
    ):
        assert unused not in names


def saved(save, *arrays, **named):
    buffer = io.BytesIO()
    save(buffer, *arrays, **named)
    return buffer.getvalue()


def zipped(method):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        archive.writestr("é.npy", saved(np.save, TABLE))
    return buffer.getvalue()


TABLE = np.array([[mark == "." for mark in board] for board in positions()]) / 9
CSV = "board,a3,b3,c3,a2,b2,c2,a1,b1,c1\n.........,0,0,0,0,1,0,0,0,0\n"
FILES = {
    "table.npy": saved(np.save, TABLE),
    "big-endian.npy": saved(np.save, np.asfortranarray(TABLE.astype(">f4"))),
    "cut.npy": saved(np.save, TABLE)[:500],
    "header.npy": saved(np.save, TABLE).replace(b"(4520, 9)", b"(4520L,9("),
    "objects.npy": saved(np.save, np.array([{}, 1], dtype=object)),
    "records.npy": saved(np.save, np.zeros(3, dtype="i4,U2,M8[D]")),
    "table.npz": saved(np.savez_compressed, table=TABLE),
    "cut.npz": saved(np.savez, table=TABLE)[:-30],
    "bzip2.zip": zipped(zipfile.ZIP_BZIP2),
    "lzma.zip": zipped(zipfile.ZIP_LZMA),
    "table.pkl": pickle.dumps({".........": [1] * 9}),
    "table.csv": CSV.encode(),
    "excel.csv": CSV.replace(",", ";").encode("utf-16"),
    "windows.csv": f"é{CSV}".encode("cp1252"),
    "literal.txt": b"{('.........', 4): 1.0, 'XO.......': None,}",
    "unmarked.json": '{".........": 4}'.encode("utf-16-le"),
    "deep.json": b"[" * 100_000,
    "film.mp4": b"\0\0\0\x18ftypmp42" + bytes(range(256)),
    "empty.json": b"",
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_taken_or_refused_as_on_the_desktop(desktop, name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name])
    try:
        as_policy(tmp_path / name)
        expected = "loaded"
    except AmbiguousPolicy:
        expected = "question"
    except ValueError:
        expected = "refused"
    desktop.drop(name, FILES[name])
    state = desktop.settle(f"s.spoken.includes('{name}') && !s.spoken.includes('Reading')")
    desktop.press("Escape")  # A question would wait for the next test.
    said = "loaded" if f"Loaded {name}" in state["spoken"] else "refused"
    assert (state["sheet"] or said) == expected


def test_text_is_kerned(desktop):
    code = """
import pygame, game.picture.theme
font = pygame.font.Font(game.picture.theme.ASSETS / "Roboto-Regular.ttf", 100)
font.size("T")[0] + font.size("o")[0] - font.size("To")[0]"""
    assert python(desktop, code) > 3
