import re

import pytest
from manual import ROOT, run_examples

from game import link
from game.commands import BY_KEY

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("name", ["README.md", "docs/methods.md", "docs/library.md"])
def test_the_examples_print_what_they_say(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run_examples(ROOT / name, capsys)


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_every_key_and_every_part_of_a_link_is_documented():
    playing, links = (
        (ROOT / "docs" / name).read_text("utf-8") for name in ("playing.md", "links.md")
    )
    assert [key for key in BY_KEY if f"`{key}`" not in playing.lower()] == []
    assert set(re.findall(r"(?m)^\| `(\w+)` ", links)) >= set(link.READERS)
