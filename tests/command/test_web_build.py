"""build/web.py, with the real pygbag and no browser."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from website import command as web
from website.light import read, write

ROOT = Path(__file__).parents[2]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_site_is_small_and_repeatable(tmp_path):
    web.build(tmp_path / "site")
    first = contents(tmp_path)
    (tmp_path / "site/sverl-stale.apk").touch()
    web.build(tmp_path / "site")
    assert contents(tmp_path) == first

    (archive,) = (tmp_path / "site").glob("*.apk")
    assert archive.stat().st_size < 600 * 1024
    names = zipfile.ZipFile(archive).namelist()
    assert {name.split("/")[1] for name in names} == {"main.py", "game", "explain", "assets"}
    assert "assets/assets/Roboto-LICENSE.txt" in names
    page = (tmp_path / "site/index.html").read_text("utf-8")
    assert archive.name in page and "cookiecutter" not in page
    zipped = zipfile.ZipFile(tmp_path / "site.zip").namelist()
    assert zipped == ["favicon.png", "index.html", archive.name]


def test_it_refuses_to_replace_other_files_or_use_half_a_runtime(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(ValueError, match="other than an earlier build"):
        web.build(tmp_path)
    with pytest.raises(ValueError, match=r"has no pyodide\.mjs"):
        web.build(tmp_path / "site", runtime=tmp_path)


def test_every_subpackage_and_data_file_is_packed(tmp_path):
    files = ["main.py", "explain/a/b/deep.py", "game/a/words.txt"]
    litter = ["game/__pycache__/a.pyc", "assets/.DS_Store", "tests/test.py"]
    write(tmp_path, dict.fromkeys(files + litter, b"") | read(ROOT, "assets/icon.png"))
    web.build(tmp_path / "site", root=tmp_path)
    names = zipfile.ZipFile(next(tmp_path.glob("site/*.apk"))).namelist()
    assert sorted(names) == sorted(f"assets/{name}" for name in [*files, "assets/icon.png"])


def test_without_the_toolchain_it_says_what_to_do(tmp_path):
    command = [sys.executable, ROOT / "build/web.py", "--self-contained", "--out", tmp_path / "s"]
    run = subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert run.returncode == 2 and "leave out --self-contained" in run.stderr


def test_serve(tmp_path):
    command = [
        sys.executable,
        ROOT / "build/web.py",
        "--serve",
        "--port=0",
        "--out",
        tmp_path / "s",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stdout if "http" in line).split()[2]
            assert b"<title>SVERL Tac Toe" in build_opener(ProxyHandler({})).open(address).read()
        finally:
            server.terminate()
