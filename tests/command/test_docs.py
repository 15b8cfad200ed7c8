import re
from urllib.parse import unquote

import keys
import pytest
from manual import ROOT, run_examples

from game.opening import OPENING
from game.saved import link

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("name", ["README.md", "docs/methods.md", "docs/library.md"])
def test_the_examples_print_what_they_say(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run_examples(ROOT / name, capsys)


def prose(page):
    """A page without its blocks of code, where a `#` starts no heading."""
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text("utf-8"))


def anchors(page):
    """The names that GitHub gives a page's headings. A repeated one is numbered from 1."""
    names = []
    for heading in re.findall(r"(?m)^#{1,6} (.+)", prose(page)):
        words = re.sub(r"\]\(.*?\)", "", heading).strip().lower()
        names.append(re.sub(r"[^\w -]", "", words).replace(" ", "-"))
    repeats = {f"{name}-{n}" for name in names for n in range(1, names.count(name))}
    return {*names, *repeats}


def dead_links(page):
    dead = []
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)", prose(page)):
        path, _, anchor = unquote(target).partition("#")
        file = page.parent / path if path else page
        if not file.exists() or (anchor and file.suffix == ".md" and anchor not in anchors(file)):
            dead.append(target)
    return dead


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_to_a_heading_in_it(page):
    assert dead_links(page) == []


def test_a_dead_link_is_found(tmp_path):
    (tmp_path / "a.md").write_text("# The `five` methods, at 0.9\n```\n# code\n```\n## B\n## B\n")
    live = ["a.md", "a.md#the-five-methods-at-09", "a.md#b-1", "#here"]
    dead = ["c.md", "a.md#the-four-games", "a.md#code", "a.md#b-2", "#b"]
    (tmp_path / "b.md").write_text("# Here\n" + " ".join(f"[x]({to})" for to in live + dead))
    assert dead_links(tmp_path / "b.md") == dead


def test_every_key_and_every_part_of_a_link_is_documented():
    playing, links = (
        (ROOT / "docs" / name).read_text("utf-8") for name in ("playing.md", "links.md")
    )
    assert keys.with_keys(playing) == playing, "Run python build/keys.py"
    assert keys.with_keys(playing.replace("| `R` |", "| `Q` |")) == playing
    activities = [key for each in OPENING.activities.values() for key in each.link_keys]
    assert set(re.findall(r"(?m)^\| `(\w+)` ", links)) >= {*link.READERS, *link.USUAL, *activities}
