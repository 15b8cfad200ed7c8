"""Each answer in docs/teaching.md is on the screen that its link and its steps lead to."""

import re

import pytest
from manual import ROOT

PAGE = (ROOT / "docs/teaching.md").read_text("utf-8")
EXERCISES = re.findall(r"(?s)### \d\..*?    #(\S+).*?Answer:(.*?)(?=###|\Z)", PAGE)
STEPS = ["7 commit", "7", "1 2 commit", "", "m", "example overall 9 check"]
"""Keys to press, and the names of buttons to click."""


def test_there_are_six_and_the_lesson_takes_fifty_minutes():
    times = [tuple(map(int, span)) for span in re.findall(r"\| (\d+)–(\d+) ", PAGE)]
    assert [start for start, _ in times] == [0] + [end for _, end in times[:-1]]
    assert (len(EXERCISES), times[-1][1]) == (6, 50)


@pytest.mark.parametrize("number", range(6))
def test_the_answers(game, number):
    link, answer = EXERCISES[number]
    assert game.open(link).report["link"] == link
    seen = f"{game.words} {game.said}".lower()
    for step in STEPS[number].split():
        game.press(step) if len(step) == 1 else game.click(step)
        seen += f" {game.words} {game.said}".lower()
    claims = re.findall(r"\*\*(.*?)\*\*", " ".join(answer.split()))
    assert len(claims) >= 2 and [claim for claim in claims if claim.lower() not in seen] == []
