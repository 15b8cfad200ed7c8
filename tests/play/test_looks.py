"""Nothing is clipped, nothing overlaps, and everything can be read and hit."""

import ast
from itertools import combinations

import monkey
import pygame
import pytest
from manual import ROOT
from player import SIZES

from explain.report.colours import colour_of
from game.activities.tour import STEPS
from game.picture import sprites, theme
from game.picture.shapes import Box, Painter, Sprite, Text

PAPER = "moves=a1b2c1"
WORDY = "moves=a3b3c2_policy=q-learner-10000_opponent=q-learner-1000_hidden=uniform_gamma=0p9"
CHALLENGE = [("", ""), ("", "1"), ("_hint=on", ""), ("_hint=on", "3 5"), ("_view=naming", "1")]
CHALLENGE += [("_view=agent", ""), ("_hint=example", "9"), ("", "1 2 4 6 8")]
SCREENS = [
    ("", ""),
    ("", "7 9 2 r 1"),
    ("v=2_guess=on", ""),
    ("v=2_policy=q-learner-10000_method=belief", "1 9 r 2"),
    *[(PAPER, keys) for keys in ("tab", "e", "h", "c", "b", "b 7 9", "x", "i", "i tab tab")],
    *[(PAPER, keys) for keys in ("d", "v", "m", "m m", "p p w", "p p m m w")],
    *[(WORDY, keys) for keys in ("", "e", "m", "m m", "g b 1 2", "i", "d", "v", "w")],
    *[(f"v=2_{WORDY}_view={view}", "") for view in ("agent", "compare")],
    ("v=2_policy=random_view=compare_method=shapley_moves=a1b2", ""),
    ("moves=a3a2b3b2c3", ""),
    ("moves=a3b3c3b2a2c2b1a1c1", "m m"),
    (PAPER + "_loss=-1000", "b 7"),
    (PAPER + "_loss=-1000_hidden=uniform", ""),
    ("seat=o", "e"),
    *[(f"v=2_challenge=17{more}", keys) for more, keys in CHALLENGE],
    *[(f"v=2_{WORDY}_view={view}", "") for view in ("difference", "overall-difference")],
    ("v=2_moves=a3b3c3a2b2c2b1a1c1_mode=analyse", ""),
    ("v=2_moves=a3b2b3c3a2a1", ""),
    ("v=2_policy=own", ""),
    ("v=2_guess=on_view=overall", "5"),
    ("v=2_view=pairs", ""),
    *[(f"v=2_puzzle={number}", "") for number in (1, 5, 8)],
    ("v=2_puzzle=1", "7 return"),
    ("v=2_puzzle=5", "1 2"),
    ("v=2_puzzle=5", "5 7 return"),
    ("v=2_puzzle=10", "3 9 return"),
    ("v=2_puzzle=10", "3 9 return i"),
    (f"v=2_{WORDY}_budget=2", "1 2 return"),
    ("v=2_moves=a1b2c1b1_method=shapley_hide=a3b3c3a2", ""),
    ("moves=" + "z" * 300, ""),
    *[(f"tour={step + 1}", key) for step in range(len(STEPS)) for key in ("", "7x79mgui"[step])],
]


def luminance(colour):
    parts = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
        for c in [v / 255 for v in colour]
    ]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


def contrast(first, second):
    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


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
