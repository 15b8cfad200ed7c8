"""pytest tests/play/test_monkey.py --monkey 100000 is the long run."""

import random
import re
from dataclasses import replace

import monkey
import pygame
import pytest
from player import Player

from explain.report.figures import signed
from explain.tictactoe.rules import EMPTY_BOARD, to_move
from game.app import App
from game.commands import COMMANDS
from game.opening import OPENING
from game.saved import link
from game.screen.compose import compose
from game.screen.scene import scene_of
from game.screen.speech import spoken
from game.solver import run_to_end
from game.state.model import Spot

LINKS = [
    "",
    "v=2_challenge=3",
    "v=2_challenge=7_hint=on",
    "v=2_puzzle=9",
    "v=2_puzzle=2_hide=b1_verdict=on",
    "v=2_moves=a1b2c1_budget=1_policy=q-learner-1000",
    "v=2_moves=a1b2_guess=on",
    "v=2_policy=random_walk=mistakes_mode=analyse",
    "v=2_policy=own_view=agent",
    "v=2_moves=a3b2b3c3a2a1",
    "v=2_moves=a1b2_view=compare",
]


def send_something(game, luck, files):
    width, height = game.app.host.surface().get_size()
    at = {"pos": (luck.randrange(width), luck.randrange(height)), "touch": luck.random() < 0.5}
    kind = luck.choices(range(9), [40, 30, 8, 8, 7, 2, 2, 3, 1])[0]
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
        game.drop(*luck.sample(files, luck.choice([1, 1, 1, 2])))
    elif kind == 7:
        game.wheel(luck.uniform(-9, 9))
    else:
        game.open(luck.choice(LINKS))


def figures(state, truth):
    """What the cells must say, at each number of digits that is allowed."""
    board = monkey.explained_board(state)
    is_covered = state.lens_name == "blindfold" or "verdict=on" in link.write(state)
    for digits in range(2, 6):
        row = [signed(value, digits) for value in truth]
        for cell in range(9):
            if is_covered and not state.seen >> cell & 1:
                row[cell] = "hidden"
            elif state.lens_name == "pairs" or (state.lens_name == "moves" and board[cell] != "."):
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
    if not legible or (len(truths) and state.lens_name == "pairs"):
        return False
    allowed = [row for truth in truths for row in figures(state, truth)] or [[""] * 9]
    numbers = [re.sub(r"(?<!\d)\.", "0.", text) for text in game.numbers]  # Tight cells drop the 0.
    assert numbers in allowed, report["link"]
    return True


def test_the_check_fails_on_a_board_that_hides_its_numbers(game):
    assert check(game.open("moves=a1b2c1_view=blindfold").wait())
    honest = game.state
    game.press("x").app.state = honest
    assert game.numbers == ["hidden"] * 9
    with pytest.raises(AssertionError):
        check(game)


def watch_for_moves_made_for_the_user(game, monkeypatch):
    """Fails as soon as an agent moves on the user's side of a game in Play, unless asked to."""
    intents, handle, change = [], App.handle, App.change

    def handling(app, intent):
        intents.append(intent)
        handle(app, intent)
        intents.pop()

    def changing(app, state):
        before, after = app.state.match, state.match
        change(app, state)
        is_same_game = before.history.moves and after.history.contains(before.history)
        is_asked = intents and intents[-1] in (COMMANDS["turn"].intent, COMMANDS["undo"].intent)
        is_link = not intents and after.history.moves[:-1] != before.history.moves
        if is_same_game and before.playing and after.playing and not (is_asked or is_link):
            if app.state.underway != state.underway or before.history.start != EMPTY_BOARD:
                return
            added = list(zip(after.history.boards, after.history.movers, strict=False))
            for board, mover in added[len(before.history.moves) :]:
                assert mover == "you" or to_move(board) != before.side

    monkeypatch.setattr(App, "handle", handling)
    monkeypatch.setattr(App, "change", changing)


def screen(game):
    """What the user sees and hears, but for what a reload may forget: a notice and the pointer."""
    state = replace(game.state.with_preview, hover=Spot(), focus="", scroll=0.0, touch=False)
    scene = run_to_end(scene_of(state, game.app.solver, "", game.app.host))
    canvas = compose(scene, game.app.host.surface().get_size(), 1)
    return link.write(state), spoken(scene, canvas.outline), canvas.shapes, state.undo_stack


def play_the_same_game_against_another_agent(game):
    """Both games have the same moves, and both must be kept."""
    start, games = game.state, []
    for policy in "minimax", "q-learner":
        games.append(game.open(f"v=2_moves=a1b2c1b1_policy={policy}").state.history)
    assert set(games) <= {match.history for match in game.open("").state.undo_stack}
    game.app.change(start)
    game.wait(0)


def test_monkey(flawed_file, request, tmp_path, monkeypatch):
    files = [flawed_file]
    for number, text in enumerate([*monkey.BAD_FILES, *monkey.GOOD_FILES * 2]):
        files.append(tmp_path / f"{number}.json")
        files[-1].write_text(text)
    luck, events, checked = random.Random(1), request.config.option.monkey or 1500, 0
    game, other_tabs = Player(page=""), set()
    watch_for_moves_made_for_the_user(game, monkeypatch)
    for _ in range(events):
        before = game.state
        send_something(game, luck, files)
        if luck.random() < 0.01:
            play_the_same_game_against_another_agent(game)
        if luck.random() < 0.01:  # Another tab of the same browser.
            other_tabs.add(f"puzzle{luck.randint(1, 12)}stars{luck.randint(1, 3)}")
            game.other_tab_remembers(" ".join(other_tabs))
        remembered = set(game.app.host.remembered.split())
        assert other_tabs | before.achieved <= game.state.achieved and other_tabs <= remembered
        checked += check(game)
        after = game.state
        if "you" in before.history.movers:
            kept = [after.match, *after.undo_stack]
            assert any(match.history.contains(before.history) for match in kept)
        assert not after.match.playing or after.settings.seat != after.match.side.lower()
        written = link.write(game.state)
        assert (
            link.write(link.read(written, replace(OPENING, loaded=after.loaded))[0]) == written
        ), written
        if luck.random() < 0.1:
            display = game.app.display
            assert game.canvas.shapes == compose(display.scene, *display.window).shapes, written
            assert screen(game) == screen(game.reload()), written
    assert checked > events / 3
