"""Nothing is clipped, nothing overlaps, and everything can be read and hit."""

import ast
from itertools import combinations

import monkey
import pygame
import pytest
from looks import PAPER, SCREENS, contrast
from manual import ROOT
from player import SIZES

from explain.report.colours import colour_of
from game.picture import sprites, theme
from game.picture.shapes import Box, Painter, Sprite, Text


def ink(text):
    """A line's box without the font's blank margins above and below."""
    return pygame.Rect(text.area).inflate(0, -text.area[3] // 4)


def check_screen(game, size, cuts_names=False):
    window, under = pygame.Rect((0, 0), size), []
    for shape in game.canvas.shapes:
        assert window.contains(shape.area), shape
        box = getattr(shape, "shape", shape)
        if isinstance(box, Box):
            under.append(box._replace(area=shape.area))
        elif isinstance(shape, Text):
            boxes = [box for box in under if ink(shape).colliderect(box.area)]
            assert not boxes or pygame.Rect(boxes[-1].area).contains(ink(shape)), (shape, boxes[-1])
            behind = boxes[-1].colour if boxes else theme.BACKGROUND
            assert shape.colour == theme.FAINT or contrast(shape.colour, behind) >= 4.5, shape
            assert shape.pixels >= 12, shape
            assert cuts_names or not shape.text.startswith("…"), shape
    for first, second in combinations(game.texts, 2):
        assert not ink(first).colliderect(ink(second)), (first, second)
    whole = [target for target in game.canvas.targets if target.scroll is None]
    for first, second in combinations(whole, 2):
        assert not first.rect.colliderect(second.rect), (first.spot, second.spot)
    if min(size) < 400:  # A chart is one wide control, which picks what is under the finger.
        small = [t.spot.name for t in whole if t.intent and min(t.rect.size) < 44]
        two_boards = len(game.app.display.scene.content.boards) == 2 and size == (568, 320)
        assert all(n.startswith("cell" if two_boards else "policy stage") for n in small), small


def check_all_the_way_down(game, size, **options):
    for _ in range(12):
        check_screen(game, size, **options)
        if game.state.scroll == game.press("page_down").state.scroll:
            break


@pytest.mark.parametrize("size", [*SIZES, (375, 553), (568, 320), (844, 390), (768, 1024)])
def test_every_screen_is_tidy(game, size):
    game.resize(size)
    for link, keys in SCREENS:
        check_all_the_way_down(game.open(link).press(keys).wait(), size)


@pytest.mark.parametrize("size", SIZES)
def test_the_screens_for_ones_own_agent_are_tidy(game, size, tmp_path):
    game.resize(size).press("7").wait()
    for epoch, text in enumerate(monkey.GOOD_FILES):
        path = tmp_path / f"tictactoe_policy_epoch_{epoch}.json"
        path.write_text(text)
        check_all_the_way_down(game.drop(path), size, cuts_names=True)
        if game.state.imports:
            check_all_the_way_down(game.answer(), size, cuts_names=True)
    for name in "reread", "open file", "compare", "settings":
        check_all_the_way_down(game.click(name), size, cuts_names=True)


@pytest.mark.parametrize("size", SIZES)
def test_the_later_screens_of_a_challenge_are_tidy(game, size):
    game.resize(size).open("v=2_challenge=17_hint=on").press("3 5")
    for name in "check", "beat", "agent", "menu", "challenge":
        if name != "menu" or name in game.targets:
            check_all_the_way_down(game.click(name), size)


def test_load_your_agent_is_in_sight_on_a_laptop(game):
    for policy in "minimax", "random", "q-learner-1000":
        game.open(f"v=2_view=agent_policy={policy}")
        assert game.written_on("load") == ["Load your agent"]


@pytest.mark.parametrize("size", [(320, 568), (390, 664), (360, 640)])
def test_on_a_phone_the_why_picture_is_in_sight_and_no_key_is_named(game, size):
    game.resize(size).tap("why")
    assert "60% likely" in [text.text for text in game.press("7 9").wait().texts]
    assert game.targets["cell 0"].w >= 64 and game.press("r").written_on("take tour")
    assert len([name for name in game.targets if name[:3] not in ("cel", "bar")]) <= 13
    for name in "help", "close", "menu", "settings":
        assert not {"Space", "Esc", "Keys", "Click", "R"} & set(game.tap(name).words.split())


def test_text_grows_on_a_projector(game):
    small = min(text.pixels for text in game.texts)
    assert min(text.pixels for text in game.resize((1920, 1080)).texts) == 1.5 * small


def test_partial_repaints_give_the_same_picture_as_whole_ones(game):
    for link, keys in SCREENS:
        game.open(link).press(keys).wait().wait().press("down")
        fresh = game.app.host.surface().copy()
        Painter().paint(fresh, game.canvas.shapes, now=0)
        assert pygame.image.tobytes(fresh, "RGB") == game.pixels(), (link, keys)


def test_text_is_legible_on_every_cell_colour():
    assert min(contrast(theme.CELL_TEXT, colour_of(step / 100)) for step in range(-100, 101)) >= 4.5


def test_negative_cells_are_striped(game):
    game.open(PAPER).press("u")
    images = [shape for shape in game.canvas.shapes if isinstance(shape, Sprite)]
    stripes = [image.area for image in images if image.make is sprites.stripes]
    striped = [game.targets[f"cell {cell}"].collidelist(stripes) >= 0 for cell in range(9)]
    assert striped == [number.startswith("−") for number in game.numbers] and any(striped)


def missing_from_the_font(characters):
    """A missing character is drawn as the same box as any other that is missing."""

    def pixels(character, bold):
        return pygame.image.tobytes(theme.font(20, bold).render(character, True, "white"), "RGBA")

    box = "\ue000"
    return {c for c in characters for bold in (False, True) if pixels(c, bold) == pixels(box, bold)}


def test_the_font_has_every_character_that_we_show(game):
    assert missing_from_the_font("a✓") == {"✓"}
    shown = "".join(game.open(link).press(keys).said for link, keys in SCREENS)
    for folder in "game/lenses", "game/activities", "game/screen", "game/picture":
        for path in (ROOT / folder).glob("*.py"):
            tree = ast.parse(path.read_text("utf-8"))
            notes = [node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)]
            texts = [n for n in ast.walk(tree) if isinstance(n, ast.Constant) and n not in notes]
            shown += "".join(text.value for text in texts if isinstance(text.value, str))
    assert missing_from_the_font(filter(str.isprintable, set(shown))) == set()
