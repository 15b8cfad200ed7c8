"""pytest tests/play/test_monkey.py --monkey 100000 is the long run."""

import random
from dataclasses import replace
from pathlib import Path

import monkey
import pygame
import pytest

from explain.report.figures import signed
from game import link
from game.state.model import Lens, State


def send_something(game, luck, files):
    width, height = game.app.host.surface().get_size()
    at = {"pos": (luck.randrange(width), luck.randrange(height)), "touch": luck.random() < 0.5}
    kind = luck.choices(range(8), [40, 30, 8, 8, 7, 2, 2, 3])[0]
    if kind == 0:
        held = luck.choice([0] * 18 + [pygame.KMOD_SHIFT, pygame.KMOD_CTRL])
        game.press(luck.choice(monkey.KEYS), held)
    elif kind == 1:
        name = luck.choice(list(game.targets))
        if spot := game.reveal(name).targets.get(name):  # The agent may have moved meanwhile.
            game.wait(0.36).click_at(spot.center, at["touch"])
    elif kind == 2:
        event = luck.choice([pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP])
        game.post(event, button=luck.randint(1, 5), **at)
    elif kind == 3:
        game.post(pygame.MOUSEMOTION, **at)
    elif kind == 4:
        game.wait(luck.choice([0.02, 0.5, 1]))
    elif kind == 5:
        game.resize([luck.randint(*luck.choice([(1, 340)] + [(340, 1400)] * 8)) for _ in "wh"])
    elif kind == 6:
        game.drop(luck.choice(files))
    else:
        game.wheel(luck.uniform(-9, 9))


def figures(state, truth):
    """What the cells must say, at each number of digits that is allowed."""
    board = monkey.explained_board(state)
    for digits in range(2, 6):
        row = [signed(value, digits) for value in truth]
        for cell in range(9):
            if state.lens is Lens.BLINDFOLD and not state.seen >> cell & 1:
                row[cell] = "hidden"
            elif state.lens is Lens.PAIRS or (state.lens is Lens.MOVES and board[cell] != "."):
                row[cell] = ""
        yield row


def check(game):
    """Returns whether the board's own figures could be read."""
    state, report = game.state, game.report
    truths = monkey.acceptable(state)
    assert (report["values"] is not None) == bool(len(truths)), report["link"]
    assert not len(truths) or abs(truths - report["values"]).max(axis=1).min() < 1e-12
    cells = [t for t in game.canvas.targets if t.spot.name.startswith("cell")]
    legible = cells and all(t.scroll is None and min(t.rect.size) > 56 for t in cells)
    if not legible or (len(truths) and state.lens is Lens.PAIRS):
        return False
    allowed = [row for truth in truths for row in figures(state, truth)] or [[""] * 9]
    assert game.numbers in allowed, report["link"]
    return True


def test_the_check_fails_on_a_board_that_hides_its_numbers(game):
    assert check(game.open("moves=a1b2c1_view=blindfold").wait())
    honest = game.state
    game.press("x").app.state = honest
    assert game.numbers == ["hidden"] * 9
    with pytest.raises(AssertionError):
        check(game)


def test_monkey(game, flawed_file, request):
    files = [flawed_file, "absent.json", "."]
    for number, text in enumerate([*monkey.BAD_FILES, *monkey.GOOD_FILES * 2]):
        files.append(Path(f"{number}.json"))
        files[-1].write_text(text)
    luck, events, checked = random.Random(1), request.config.option.monkey or 1500, 0
    game.app.change(replace(game.state, seed=1))
    for _ in range(events):
        before = game.state.outside_tour
        send_something(game, luck, files)
        checked += check(game)
        after = game.state.outside_tour
        if before.history.moves and not before.walk:
            kept = [after.match, *after.put_away]
            assert any(match.history.holds(before.history) for match in kept)
        written = link.write(game.state)
        assert link.write(link.read(written, State(own=after.own))[0]) == written
        for picture in Path().glob("*.png"):
            picture.unlink()
    assert checked > events / 3
