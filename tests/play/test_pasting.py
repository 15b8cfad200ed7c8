"""A link is found in whatever text is pasted, and no other text changes the game."""

import tomllib
from pathlib import Path

import pygame
import pytest
from player import Player

from explain import as_policy
from game.hosts.host import PAPER, Pasted
from game.saved.link import for_agent

BEFORE = "v=2_moves=b2_mode=analyse"
LINK = "v=2_moves=a1b2c1_mode=analyse"
SITE = "https://example.org/game/"


def after_pasting(text):
    player = Player(page=BEFORE)
    player.app.host._news.append(Pasted(text))
    return player.wait(0).report


@pytest.mark.parametrize(
    "text",
    [
        f"{LINK}\n",
        f"#{LINK}",
        f"Look at {SITE}#{LINK}, and tell me why.",
        f"See #3, then ({SITE}?from=mail#{LINK}).\nThanks",
        f"[this one]({SITE}#{LINK})",
        f"“{SITE}#{LINK}”",
        f'<iframe src="{SITE}#{LINK}" width="100%"></iframe>',
        f"sverl-tac-toe --link {LINK}",
        f"https://example.com/check?url=https%3A%2F%2Fexample.org%2F%23{LINK.replace('=', '%3D')}",
        f"{SITE}#{LINK}\nWhat do you think?",
        f"{SITE}#{LINK}\n\nx=3 is another matter",
        f"> {SITE}#v=2_moves=a1b2\r\n> c1_mode=ana\r\n> lyse\r\n> Bye",
        f"https://example.com/#top and {SITE}#{LINK.upper()}",
    ],
)
def test_a_link_opens_from_the_text_around_it(text):
    report = after_pasting(text)
    assert report["link"] == LINK and "link" not in report["spoken"]


def test_a_link_opens_wherever_a_line_break_falls():
    whole = f"Try {SITE}#{LINK} today"
    for at in range(len(whole)):
        assert after_pasting(f"{whole[:at]}\n  {whole[at:]}")["link"] == LINK, whole[:at]


def test_an_agents_link_opens_from_a_narrow_terminal(flawed_file):
    link = for_agent(as_policy(flawed_file), "....O.X.X")
    lines = [link[at : at + 72] for at in range(0, len(link), 72)]
    assert len(lines) > 10 and after_pasting("\n".join([*lines, "user@home:~$"]))["link"] == link
    cut = after_pasting("\n".join(lines[:-2]))
    assert cut["link"] == BEFORE and "is broken" in cut["spoken"]


def test_links_of_version_1_open():
    stored = tomllib.loads(Path(__file__).with_name("links_v1.toml").read_text("utf-8"))
    for link in list(stored)[:5]:
        assert after_pasting(f"Old: {SITE}#{link}")["link"] == Player(page=link).report["link"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no link"),
        ("https://example.com/#", "no link"),
        ("https://example.com/guide#section-2", "no link"),
        ("https://example.com/paper.pdf#page=3", "no link"),
        ("https://example.com/style.css?v=2&a=1#top", "no link"),
        ("Let v=2 and gamma=0.9", "no link"),
        pytest.param(" \t" * 300_000 + "#" * 300_000, "no link", id="long"),
        ("https://example.com/paper.pdf#view=Fit", "is broken"),
        ("#v=2_moves=a1a1", "the cell is taken"),
        ("#v=2_moves=a1\nb2_mode=nonsense", "is broken"),
    ],
)
def test_other_text_leaves_the_game_alone_and_says_why(text, words):
    report = after_pasting(text)
    assert report["link"] == BEFORE and words in report["spoken"]


def test_a_window_takes_the_clipboard_on_ctrl_v(monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: f"sverl-tac-toe --link {LINK}")
    assert Player().press("v", pygame.KMOD_LCTRL).wait(0).report["link"] == LINK


@pytest.mark.parametrize("has_browser", [True, False])
def test_a_window_opens_the_paper_or_gives_its_address(monkeypatch, has_browser):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or has_browser)
    player = Player()
    assert list(player.app.host.references) == ["paper"]
    player.app.host.open_reference("paper")
    assert opened == [PAPER] and (PAPER in player.wait(0).said) != has_browser
