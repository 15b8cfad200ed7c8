"""build/web.py, with the real pygbag and no browser."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from website import command as web
from website.exercises import exercises_page
from website.folders import read, write
from website.pictures import SHAPES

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
    assert zipped == sorted(read(tmp_path / "site"))
    assert sum(name.endswith(".webp") for name in zipped) == 10 * len(SHAPES)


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
    web.build(tmp_path / "site", root=tmp_path, pictures=False)
    names = zipfile.ZipFile(next(tmp_path.glob("site/*.apk"))).namelist()
    assert sorted(names) == sorted(f"assets/{name}" for name in [*files, "assets/icon.png"])


def test_without_the_toolchain_it_says_what_to_do(tmp_path):
    command = [sys.executable, ROOT / "build/web.py", "--self-contained", "--out", tmp_path / "s"]
    run = subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert run.returncode == 2 and "leave out --self-contained" in run.stderr


def test_serve(tmp_path):
    (tmp_path / "index.html").write_text("The game")
    code = "import sys, pathlib, website.command as web; web.serve(pathlib.Path(sys.argv[1]), 0)"
    command = [sys.executable, "-c", code, tmp_path]
    with subprocess.Popen(command, cwd=ROOT / "build", stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stdout if "http" in line).split()[2]
            assert build_opener(ProxyHandler({})).open(address).read() == b"The game"
        finally:
            server.terminate()


def test_the_exercises_page_has_each_of_the_lessons_links():
    lesson = (ROOT / "docs/teaching.md").read_text("utf-8")
    wanted = re.findall(r"#v=[\w=-]+", lesson.partition("## Exercises")[2].partition("### ")[2])
    links = re.findall(r'href="index\.html(#.*?)"', exercises_page(lesson))
    assert links == wanted and len(links) >= 5


def test_the_exercises_page_hides_answers_and_keeps_text_as_text():
    page = exercises_page(
        "Plan\n## Exercises\nFor teachers.\n### 1. A <b>\n\n    #v=2_a=1\n\nSee [this](links.md) or"
        " `#v=2_b=2`.\n\nAnswer: **both**,\nalways.\n## After\nThe end"
    )
    assert "<h2>1. A &lt;b&gt;</h2>" in page
    assert 'See this or <a href="index.html#v=2_b=2">' in page
    assert "<summary>Answer</summary><p><strong>both</strong>,\nalways.</p></details>" in page
    assert "For teachers" not in page and "The end" not in page


def test_under_pygbags_own_page_it_names_our_command():
    code = """
import platform, runpy, sys, types
body = types.SimpleNamespace()
platform.window = types.SimpleNamespace(document=types.SimpleNamespace(body=body))
sys.platform, sys.modules["numpy"] = "emscripten", None
try:
    runpy.run_path("main.py", run_name="__main__")
finally:
    print(body.innerText)"""
    run = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert "python build/web.py --serve" in run.stdout and not run.stderr
