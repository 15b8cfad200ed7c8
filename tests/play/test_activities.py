"""An activity is one file, and activities do not mix. The manual's two recipes work."""

import ast
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest
from manual import ROOT
from player import Player

from explain import Explainer
from explain.report.figures import signed
from game.hosts.host import Kept
from game.opening import OPENING
from game.state.records import Activity

FILES = sorted(path.stem for path in ROOT.glob("game/activities/[a-z]*.py"))
NAMES = re.compile(r"(?<![a-z])(tours?|walks?|guessing|guess first|puzzles?|mystery)(?![a-z0-9])")
STARTS = {
    "tour": ["tour"],
    "puzzle": ["challenge", "puzzle 3"],
    "mystery": ["challenge", "mystery third"],
    "guess": ["settings", "guess true"],
    "walk": ["agent", "mistake"],
}


def test_no_other_module_names_an_activity():
    """`saved/older.py` alone may, since it spells what earlier releases wrote."""
    naming = {
        path.relative_to(ROOT / "game").as_posix()
        for path in ROOT.glob("game/**/*.py")
        if NAMES.search(ast.unparse(ast.parse(path.read_text("utf-8"))).lower())
    }
    assert naming == {"saved/older.py", *(f"activities/{name}.py" for name in [*FILES, "__init__"])}


@pytest.mark.parametrize("name", FILES)
def test_the_game_plays_on_without_an_activitys_file_and_one_line(name, tmp_path):
    for folder in "game", "assets":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / f"game/activities/{name}.py").unlink()
    index = tmp_path / "game/activities/__init__.py"
    text, count = re.subn(rf"from \.{name} import .*\n", "", index.read_text("utf-8"))
    index.write_text(text, "utf-8")
    script = f"""
import sys; sys.path += {[str(ROOT), str(ROOT / "tests")]!r}
from player import Player
game = Player(page="v=2_policy=random").press("5").wait()
game.click("challenge", "close", "help", "close", "settings", "close")
game.click("blindfold", "agent", "compare")
print(len(game.reload().state.activities), game.board.count("."))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert count == 1 and done.stdout.split() == [b"%d" % (len(FILES) - 1), b"7"], done.stderr


@pytest.mark.parametrize(("first", "second"), list(permutations(STARTS, 2)))
def test_one_activity_after_another_gives_each_screen_back(first, second):
    game = Player(page="v=2_moves=a1b2c1b1_policy=random_view=agent")
    game.click(*STARTS[first]).wait()
    if first == "guess":
        game.press("5")
    middle = game.report["link"]
    for name in STARTS[second]:
        if name in game.targets:
            game.click(name)
    if game.state.underway.activity.name == second:
        assert game.report["link"] == game.reload().report["link"]
        assert game.press("escape").state.underway.activity.name == first
        assert game.report["link"].replace("_view=agent", "") == middle.replace("_view=agent", "")
    game.press("escape" + " escape" * bool(game.state.dialog))
    assert not game.state.underway and game.state.history.moves == (6, 4, 8, 7)
    assert game.state.settings.policy == "random" and not game.state.undo_stack


def test_activities_do_not_pile_up(game):
    for _ in range(5):
        game.click("tour", "challenge", "puzzle 1")
    assert not game.press("escape escape").state.underway


def test_what_version_2_of_the_store_kept_of_a_walk_and_a_guess_opens_whole():
    kept = json.loads(Path(__file__).with_name("store_v2_walk.json").read_text())
    game = Player(page="")
    game.app.host._news.append(Kept(json.dumps(kept), []))
    assert "Not quite: you guessed a3" in game.open(kept["link"]).said
    assert "Mistake 2 of" in game.press("escape").said
    assert game.press("escape").board == "X...O...." and game.state.match.playing


def recipe(title, package):
    page = (ROOT / "docs/architecture.md").read_text("utf-8").partition(f"**{title}.**")[2]
    names = {"__package__": package}
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], names)
    return names


def test_the_recipe_for_a_lens_gives_a_tab_a_key_a_link_and_walks():
    lens = recipe("A lens", "game.lenses")["LENS"]
    game = Player(replace(OPENING, lenses={**OPENING.lenses, lens.name: lens}), page="")
    game.click("scores", "cell 6").wait().click("cell 8").wait()
    scores = list(map(signed, Explainer(opponent="casual").action_values("....O.X.X")))
    assert "What each move scores" in game.said and game.numbers == scores
    assert game.app.display.scene.content.boards[0].marks == "....O.XOX"  # With the reply.
    assert game.open(game.report["link"]).numbers == scores
    assert [game.press("q").state.lens_name for _ in "qq"] == ["cells", "scores"]
    assert "Mistake 1 of" in game.press("w").said and "What each move scores" in game.said
    assert "Q: Each move's score" in game.press("h").said


def test_the_recipe_for_an_activity_gives_a_button_a_rule_a_link_and_a_way_back(monkeypatch):
    names = recipe("An activity", "game.activities").values()
    (new,) = (each for each in names if isinstance(each, Activity))
    monkeypatch.setitem(OPENING.activities, new.name, new)
    game = Player(page="v=2_moves=a1b2").click("challenge", "no centre")
    assert "Not the centre!" in game.click("cell 4").said and game.board == "........."
    link = game.click("cell 0").wait().report["link"]
    assert link == "v=2_moves=a3b2_nocentre=on" and "Hold the draw" in game.reload().said
    assert game.click("leave").board == "....O.X.." and game.click("undo").board == "X...O...."
    assert "Hold the draw" in game.open(link).said
