"""build/web.py, with the real pygbag and no browser."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from website import command as web
from website.exercises import LESSON, exercise_links, lesson_page
from website.folders import read, write
from website.lab import students_copy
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
    assert len(zipped) < 1000  # The most that itch.io takes.
    pictures = list(tmp_path.glob("site/pictures-*/*.webp"))
    assert len(pictures) > 10 * len(SHAPES)
    assert max(path.stat().st_size for path in pictures) < 125_000  # 0.1 s at 10 Mbit/s.


def test_it_carries_the_lab_our_wheel_and_the_source_but_no_solution(tmp_path):
    web.build(tmp_path / "site", pictures=False)
    assert (tmp_path / "site/lab.ipynb").read_text("utf-8") == students_copy()
    wheel = zipfile.ZipFile(next(tmp_path.glob("site/sverl_tac_toe-*-py3-none-any.whl")))
    assert {"explain/__init__.py", "sverl_tac_toe/assets/icon.png"} <= set(wheel.namelist())
    shutil.unpack_archive(tmp_path / "site/sverl-tac-toe-source.zip", tmp_path)
    source = tmp_path / "sverl-tac-toe"
    assert (source / "docs/lab.ipynb").read_text("utf-8") == students_copy()
    again = "import pathlib, website.command as w; w.build(pathlib.Path('web'), pictures=False)"
    subprocess.run([sys.executable, "-c", again], cwd=source / "build", check=True)
    assert read(source / "build/web") == read(tmp_path / "site")


def test_addresses_come_from_the_options_or_from_github(tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    assert web.published_at("", "") == ("", "")
    monkeypatch.setenv("GITHUB_REPOSITORY", "some/fork")
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://git.example.org")
    addresses = web.published_at("https://example.org/game", "")
    assert addresses == ("https://example.org/game/", "https://git.example.org/some/fork")
    assert web.published_at("", "https://example.org/code").source == "https://example.org/code"
    with pytest.raises(ValueError, match="not a whole address"):
        web.published_at("example.org", "")
    web.build(tmp_path / "site", addresses=addresses)
    page = (tmp_path / "site/index.html").read_text("utf-8")
    assert '"og:image" content="https://example.org/game/preview.png"' in page
    assert f'"source": "{addresses.source}"' in page and not list(tmp_path.glob("site/*.zip"))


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


@pytest.mark.parametrize("with_answers", [False, True])
def test_both_pages_have_the_lessons_links_and_only_the_teachers_has_answers(with_answers):
    lesson = LESSON.read_text("utf-8")
    page = lesson_page(lesson, "our.whl", with_answers)
    links = re.findall(r'class="open" href="index\.html#(.*?)"', page)
    assert links == re.findall(r"(?m)^    #(v=.*)", lesson) and len(links) >= 5
    assert set(links) <= set(exercise_links(lesson))
    assert page.count("Answer:") == (lesson.count("\nAnswer:") if with_answers else 0)


def test_the_students_page_has_no_part_of_an_answer_and_keeps_text_as_text():
    lesson = (
        "Plan\n## Exercises\nFor teachers.\n### 1. A <b>\n\n    #v=2_a=1\n\nSee [this](links.md) or"
        " `#v=2_b=2`.\n\nAnswer: **secret**,\nsecret.\n\nSecret too.\n### 2. B\n## After\nThe end"
    )
    page = lesson_page(lesson, "our.whl", with_answers=False)
    assert "<h2>1. A &lt;b&gt;</h2>" in page and "<h2>2. B</h2>" in page
    assert 'See this or <a href="index.html#v=2_b=2">' in page
    assert not re.search("(?i)answer:|secret|For teachers|The end", page)
    assert "Secret too" in lesson_page(lesson, "our.whl", with_answers=True)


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


def test_the_manual_says_that_safari_forgets_and_promises_no_more():
    page = (ROOT / "docs/web.md").read_text("utf-8")
    kept = " ".join(page.partition("## What the browser keeps")[2].partition("##")[0].split())
    assert re.search(r"Safari, on a Mac.*seven days.*challenges", kept)
    assert "all later visits" not in kept
