"""pytest tests/play/test_monkey.py --monkey 100000 is the long run."""

import random
from dataclasses import replace
from pathlib import Path

import monkey
import pygame

from explain.report import words
from explain.report.figures import signed
from game.state import link


def send_something(game, luck, files):
    width, height = game.app.host.surface().get_size()
    at = {"pos": (luck.randrange(width), luck.randrange(height)), "touch": luck.random() < 0.5}
    kind = luck.choices(range(7), [45, 25, 10, 10, 7, 2, 1])[0]
    if kind == 0:
        game.press(
            luck.choice(monkey.KEYS), luck.choice([0] * 18 + [pygame.KMOD_SHIFT, pygame.KMOD_CTRL])
        )
    elif kind == 1:
        at["pos"] = luck.choice(list(game.targets.values())).center
        for event in pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP:
            game.post(event, button=1, **at)
    elif kind == 2:
        event = luck.choice([pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP])
        game.post(event, button=luck.randint(1, 5), **at)
    elif kind == 3:
        game.post(pygame.MOUSEMOTION, **at)
    elif kind == 4:
        game.wait(luck.choice([0.02, 0.5, 1]))
    elif kind == 5:
        game.resize([luck.randint(*luck.choice([(1, 340)] + [(340, 1400)] * 8)) for _ in "wh"])
    else:
        game.drop(luck.choice(files))


def check(game):
    state, reading = game.state, game.app.scene.reading
    assert game.app.scene.state == state
    truths = monkey.acceptable(state)
    assert bool(reading) == bool(len(truths))
    if not reading or "cell 0" not in game.targets or min(game.targets["cell 0"].size) < 60:
        return 0
    label = words.label(state.settings.policy)
    assert label[:5] in " ".join(game.written_on(policy_button(game)))
    if state.lens == "pairs":
        return 0
    assert any(
        all(
            number in ("hidden", "taken", signed(value))
            for number, value in zip(game.numbers, truth, strict=True)
        )
        for truth in truths
    ), link.write(state)
    return 1


def policy_button(game):
    return "policy" if "policy" in game.targets else f"policy {game.state.settings.policy}"


def test_monkey(game, flawed_file, request):
    files = [flawed_file, "absent.json", "."]
    for number, text in enumerate([*monkey.BAD_FILES, *[monkey.SMALL_FILE] * 2]):
        files.append(Path(f"{number}.json"))
        files[-1].write_text(text)
    luck, events, checked = random.Random(1), request.config.option.monkey or 1500, 0
    game.app.dispatch(lambda state: replace(state, seed=1))
    for _ in range(events):
        send_something(game, luck, files)
        checked += check(game)
        written = link.write(game.state)
        assert link.write(link.read(written, game.state)) == written
        for picture in Path().glob("*.png"):
            picture.unlink()
    assert checked > events / 3
