"""What a screen reader is given: roles, names and states, the focus, and what has just happened."""

import re

import pygame
import pytest
from looks import SCREENS, contrast
from player import Player

from explain import CELL_NAMES, METHODS, Explainer
from explain.report.colours import colour_of
from game.commands import Problem
from game.hosts.host import Focused, Pressed, Scrolled
from game.picture import theme
from game.picture.outline import CONTROLS
from game.picture.shapes import Box

BLOCK = "v=2_moves=a1b2c1b1"
THREAT = "....O.X.X"


def number(text):
    return float(text.replace("−", "-"))


def adds(game, pattern):
    """The figure that `pattern` finds in each cell's name, by cell."""
    names = (game.part(f"cell {cell}").text for cell in range(9))
    found = (re.search(pattern.replace("#", r"(−?[\d.]+)"), name) for name in names)
    return {cell: number(each[1]) for cell, each in enumerate(found) if each}


def near(values):
    return pytest.approx(dict(enumerate(values)), abs=0.005)


@pytest.mark.parametrize("size", [(1280, 720), (320, 568), (667, 375), (320, 256)])
def test_every_screen_has_one_title_and_named_controls_that_are_large_enough(game, size):
    game.resize(size)
    for link, keys in SCREENS:
        parts = game.open(link).press(keys).wait().parts
        controls = [part for part in parts if part.role in CONTROLS]
        names = [part.name for part in parts if part.name is not None]
        assert len(names) == len(set(names)), (link, keys)
        assert [part.role for part in parts].count("title") == 1
        for part in controls:
            assert any(map(str.isalnum, part.text)) and min(part.area[2:]) >= 24, part
        if not game.state.dialog:
            pressable = {target.spot.name for target in game.canvas.targets if target.intent}
            assert {part.name for part in controls if part.enabled} == pressable
            for cell, name in enumerate(CELL_NAMES):
                assert game.part(f"cell {cell}").text.startswith(f"{name}, ")


def test_a_name_has_the_words_that_are_written_on_its_control(game):
    for link, keys in SCREENS:
        for part in game.open(link).press(keys).wait().parts:
            if part.role in CONTROLS and part.enabled and not part.name.startswith("cell"):
                label = game.written_on(part.name)[-1:] or [""]
                if part.name[:4] not in ("back", "forw", "move") and "stage" not in part.name:
                    assert label[0] in part.text, part


def test_a_cell_is_named_by_its_place_its_mark_and_its_figure(game):
    assert game.open(BLOCK).part("cell 6").text == "a1, X, seeing it adds 0.26"
    assert game.part("cell 7").text == "b1, O, played, seeing it adds 0.13"
    assert game.press("b 7").part("cell 6").text == "a1, X, hidden, selected"
    assert game.press("x x i").part("cell 0").text == "a3, empty"
    assert game.open("v=2_guess=on").part("cell 0").text == "a3, empty"


@pytest.mark.parametrize("method", METHODS)
def test_the_figures_in_the_names_are_the_librarys(game, method):
    game.open(f"v=2_moves=a1b2c1_mode=analyse_hidden=uniform_method={method}")
    result = Explainer("minimax", "casual", "uniform").explain(THREAT, method).for_move()
    assert adds(game, "seeing it adds #") == near(result.values)


def test_other_lenses_say_what_their_own_figures_are(game):
    link, explainer = "v=2_moves=a1b2c1_mode=analyse", Explainer("minimax", "casual")
    effects = explainer.explain(THREAT, "shapley").values[6]
    found = adds(game.open(f"{link}_view=moves_cell=a1"), "seeing a1 adds # to the chance")
    assert found == pytest.approx({c: effects[c] for c in range(9) if THREAT[c] == "."}, abs=0.005)
    both = ["minimax", "random"]
    own, rival = (
        Explainer(name, "casual", beside=both).explain(THREAT, "sverl-global").values
        for name in both
    )
    game.open(f"{link}_view=compare_rival=random")
    assert adds(game, "Minimax: seeing it adds #") == near(own)
    assert adds(game, "Random: seeing it adds #") == near(rival)
    game.click("difference")
    assert adds(game, "adds # more for Minimax than for Random") == near(own - rival)


def test_tabs_and_choices_have_a_state(game):
    lit = {(part.role, part.text) for part in game.press("p i").parts if part.lit}
    assert {("tab", "Pairs"), ("choice", "Play"), ("choice", "Q-learner, 100k games")} < lit
    assert [role for role, _ in lit].count("tab") == 1 and not game.part("back").enabled


@pytest.mark.parametrize(
    "link", [BLOCK, f"{BLOCK}_view=pairs", f"{BLOCK}_view=blindfold_cell=a1", "v=2_view=overall"]
)
def test_a_chart_is_a_table_of_the_figures_that_are_drawn(game, link):
    (table,) = [part for part in game.resize((600, 2000)).open(link).parts if part.rows]
    drawn = [text.text for text in game.texts if pygame.Rect(table.area).colliderect(text.area)]
    figures = sorted(text for text in drawn if "." in text)
    assert figures == sorted(figure for _, figure in table.rows[1:]) and len(figures) > 2


def test_the_line_chart_is_a_table_of_rates(game):
    parts = game.open("v=2_policy=q-learner_view=agent").parts
    rows = next(part.rows for part in parts if part.text == "Line chart")
    win, _, loss = Explainer("q-learner@1000", "casual").outcomes()
    assert ("1k", f"{win:.0%}", f"{loss:.0%}") in rows


@pytest.mark.parametrize("size", [(1280, 720), (390, 664)])
def test_a_dialog_takes_the_focus_holds_it_and_gives_it_back(game, size):
    game.resize(size).hear(Focused("settings"), Pressed("settings"))
    assert [part.role for part in game.canvas.outline] == ["dialog"] and game.state.focus == ""
    assert not any(game.press("tab").state.focus.startswith("cell") for _ in range(40))
    assert game.press("escape").wait(0).state.focus == "settings"
    assert game.canvas.target_named("settings").scroll is None


def test_when_its_control_goes_the_focus_moves_to_what_is_new(game):
    def press(name):
        return game.hear(Focused(name), Pressed(name)).state.focus

    game.open(f"{BLOCK}_view=blindfold")
    assert press("hide") == "panel" and game.press("tab").state.focus == "show"
    assert press("challenge") == "" and press("puzzle 1") == ""
    assert game.press("tab").state.focus == "cell 0"
    game.open(BLOCK).press("left")
    assert press("forward") == "forward" and not game.part("forward").enabled
    assert game.press("return space").board == "....O.XOX"


def test_the_focus_shows_on_a_cell_after_its_move(game):
    game.hear(Focused("cell 6"), Pressed("cell 6")).wait()
    frames = [s for s in game.canvas.shapes if isinstance(s, Box) and s.colour == theme.CELL_TEXT]
    assert game.board == "....O.X.." and [
        game.targets["cell 6"].contains(f.area) for f in frames
    ] == [True]


def test_pressing_the_cell_that_has_the_focus_leaves_it_selected(game):
    game.open(f"{BLOCK}_view=pairs").hear(Focused("cell 6"), Pressed("cell 6"))
    assert game.state.selected == 6 and game.hear(Focused("")).state.selected is None


def test_a_press_on_a_control_that_has_gone_does_nothing(game):
    before = game.state
    assert (
        game.hear(Pressed("commit"), Pressed("back"), Focused("commit")).state.match == before.match
    )


def test_the_game_scrolls_with_a_screen_reader(game):
    game.resize((1920, 1080)).press("h").hear(Scrolled(150))
    assert game.state.scroll == 100 and [p.scroll[0] for p in game.parts if p.scroll[1]] == [150]


def test_zoomed_in_four_times_the_text_keeps_its_size(game):
    for size in (320, 256), (427, 240), (480, 270), (640, 360):
        assert min(text.pixels for text in game.resize(size).open(BLOCK).texts) >= 11


@pytest.mark.parametrize(
    ("link", "keys", "heard"),
    [
        (
            "",
            "7",
            ["X on a1. Minimax's move.", "O on b2. Your move. O played b2, taking the centre."],
        ),
        (BLOCK, "tab tab down e escape", []),
        (BLOCK, "p", ["Policy: Q-learner, 100k games."]),
        (BLOCK, "c", ["Link copied. It opens this screen."]),
        (f"{BLOCK}_view=blindfold", "7", ["Without a1, it blocks 70% of the time."]),
        (
            "v=2_puzzle=5_hide=a2a1",
            "6",
            [
                "a2, empty, seeing it adds 0.09. c2, X, to be hidden, seeing it adds 0.06. "
                "a1, X, seeing it adds 0.10."
            ],
        ),
        (
            "v=2_puzzle=1",
            "7 return",
            [
                "a1, X, to be hidden, seeing it adds 0.26.",
                "3 of 3 stars. The best there is. Without seeing the X on a1, "
                "it blocks only 70% of the time.",
            ],
        ),
    ],
)
def test_the_live_region_has_only_what_has_just_happened(link, keys, heard):
    game, found = Player(page=link).wait(0), []
    game.app.host.show = lambda report: found.append(report()["happened"])
    for key in keys.split():
        game.press(key).wait(0).wait().wait(0)
    assert list(filter(None, found)) == heard


@pytest.mark.parametrize(
    ("link", "names", "words"),
    [
        ("", ["challenge", "mystery third"], "It has one flaw"),
        ("", ["challenge", "puzzle 1"], "Hide one cell from it"),
        ("v=2_tour=5", ["step"], "This is SVERL-P again"),
    ],
)
def test_an_activity_speaks_its_task_and_its_lesson(link, names, words):
    game, found = Player(page=link).wait(0), []
    game.app.host.show = lambda report: found.append(report()["happened"])
    for name in names:
        game.hear(Focused(name), Pressed(name)).wait(0).wait(0)
    assert words in " ".join(found) and game.state.focus != "challenge"


def test_a_failure_looks_different_from_a_success(game, monkeypatch):
    def fills():
        return {shape.colour for shape in game.canvas.shapes if isinstance(shape, Box)}

    game.hear("Done.")
    assert theme.PROBLEM not in fills()
    monkeypatch.setattr("webbrowser.open", lambda address: False)
    assert isinstance(game.click("help", "paper").wait().app.notice, Problem)
    assert theme.PROBLEM in fills()


def test_text_has_enough_contrast_wherever_it_can_stand():
    grounds = theme.BACKGROUND, theme.PANEL, theme.HOVER, theme.LIT, theme.PROBLEM, theme.COVER
    for ink in theme.TEXT, theme.MUTED, theme.ALERT, theme.SUCCESS:
        assert min(contrast(ink, ground) for ground in grounds) >= 4.5, ink


def test_what_shows_a_state_or_a_value_has_enough_contrast():
    lines = theme.CHOSEN, theme.BRIGHT_POSITIVE, theme.BRIGHT_NEGATIVE, theme.STAR
    for ground in theme.BACKGROUND, theme.PANEL:
        assert min(contrast(line, ground) for line in lines) >= 3
    for depth in range(-10, 11):  # Marks, and the frame of the focus.
        assert (
            min(contrast(ink, colour_of(depth / 10)) for ink in (theme.TEXT, theme.CELL_TEXT)) >= 3
        )


def test_a_phones_policy_turn_keeps_the_focus_through_the_reply(game):
    game.resize((390, 664)).open("v=2_moves=a1b2").hear(Focused("turn")).press("return")
    assert game.state.reply_is_due and "turn" not in game.targets
    assert game.wait().state.focus == "turn" and "turn" in game.targets
