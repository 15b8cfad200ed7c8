"""What each chart means: a test reads it off the screen, and compares it with the library."""

import re
from itertools import accumulate, combinations

import numpy as np
import pygame
import pytest
from pygame import Rect
from pytest import approx

from explain import CELL_NAMES, Explainer, compare
from explain.report.colours import NEGATIVE, NEUTRAL, POSITIVE
from game.picture import sprites, theme
from game.picture.shapes import Box, Sprite

BOARD = "....O.X.X"
AGENT = "q-learner@3000"  # Half trained, so that its values have both signs and few ties.
EXPLAINER = Explainer(AGENT, "casual")
TEAL, PINK = theme.BRIGHT_POSITIVE, theme.BRIGHT_NEGATIVE
NUMBER = r"[+−]?\d*\.\d+"
WINDOW = Rect(0, 0, 430, 1600)  # One column, so tall that nothing scrolls.


class Screen:
    """The game on BOARD, opened by a link with the given items."""

    def __init__(self, game, window=WINDOW, **items):
        items = {
            "v": 2,
            "mode": "analyse",
            "moves": "a1b2c1",
            "policy": AGENT.replace("@", "-"),
            "opponent": "casual",
        } | items
        game.resize(window.size).open("_".join(f"{key}={item}" for key, item in items.items()))
        self.game = game.wait().wait()
        self.surface = pygame.image.frombytes(game.pixels(), window.size, "RGB")
        self.cells = [game.targets[f"cell {cell}"] for cell in range(9)]
        self.panel = WINDOW.move(0, self.cells[8].bottom)

    def texts(self, pattern, inside=None):
        """The lines of text that match, each with its rectangle."""
        found = [(t.text, Rect(t.area)) for t in self.game.texts if re.fullmatch(pattern, t.text)]
        return [(text, at) for text, at in found if not inside or inside.collidepoint(at.center)]

    def find(self, pattern):
        ((_, rect),) = self.texts(pattern)
        return rect

    def shapes(self, kind, inside, *colours):
        """The rectangles of the shapes of a kind (Box, or a sprite's maker), from left to right."""
        found = [s for s in self.game.canvas.shapes if getattr(s, "make", type(s)) is kind]
        rects = [Rect(s.area) for s in found if not colours or s.colour in colours]
        return sorted((r for r in rects if inside.contains(r)), key=lambda r: r.centerx)

    def pixel(self, point):
        return tuple(self.surface.get_at(point))[:3]

    def row(self, label):
        """The strip of the panel that starts with the label."""
        return Rect(label.x, label.y - 2, self.surface.width, label.h + 4)

    def bar(self, label):
        """The bar in a label's row, and the number at the row's end."""
        (bar,) = self.shapes(Box, self.row(label), TEAL, PINK, theme.MUTED, theme.TEXT)
        ((text, _),) = self.texts(NUMBER, self.row(label))
        return bar, text

    def sign(self, bar):
        """What a bar's colour and stripes say: 1, −1, or 0 for a grey one."""
        signs = {TEAL: 1, PINK: -1, theme.MUTED: 0}
        (sign,) = (signs[colour] for colour in signs if bar in self.shapes(Box, bar, colour))
        assert bool(self.shapes(sprites.stripes, bar)) == (sign < 0)
        return sign

    def tint(self, cell):
        """How far a cell's colour is towards teal (above 0) or towards pink (below 0)."""
        x, y = cell.x + cell.w // 8, cell.centery
        between_stripes = max((self.pixel((x, y + down)) for down in range(12)), key=sum)
        return tint(between_stripes)

    def mark(self, cell):
        """An X is inked in its middle, and an O is not."""
        marks = self.shapes(sprites.mark, cell)
        if not marks:
            return "."
        return "X" if self.pixel(marks[0].center)[0] > 200 else "O"

    def table(self, name):
        """The percentages in a table's row, by the headings over them."""
        heading = self.row(self.find(r"Against( \w+)?"))
        rows = [self.row(rect) for _, rect in self.texts(name) if rect.x == heading.x]
        (row,) = [row for row in rows if self.texts(r"[\d.]+%", row)]
        names = {rect.right: text for text, rect in self.texts("wins|draws|loses", heading)}
        return {names[rect.right]: number(text) for text, rect in self.texts(r"[\d.]+%", row)}


def tint(colour):
    """From −1 for the strongest pink, through 0 for the background, to 1 for the strongest teal."""
    red = colour[0] - NEUTRAL[0]
    if red > 0:
        return -red / (NEGATIVE[0] - NEUTRAL[0])
    return red / (POSITIVE[0] - NEUTRAL[0])


def number(text):
    return float(text.rstrip("%").replace("−", "-")) / (100 if "%" in text else 1)


def says(text, value):
    """Whether the text is the value, rounded."""
    return abs(number(text) - value) <= 0.501 * 10 ** -len(text.partition(".")[2])


def record(outcomes):
    return approx({"wins": outcomes.win, "draws": outcomes.draw, "loses": outcomes.loss}, abs=6e-4)


def assert_on_one_axis(values, places):
    """Larger values are further along, in proportion, to within a pixel or two."""
    slope, origin = np.polyfit(values, places, 1)
    assert slope * np.ptp(values) > 30
    assert list(origin + slope * np.array(values)) == approx(list(places), abs=2.1)


def assert_bars(screen, rows):
    """Each row is a label's rectangle, and the values at which its bar should start and end."""
    values, places = [], []
    for label, start, end in rows:
        bar, text = screen.bar(label)
        assert says(text, end - start) and screen.sign(bar) == np.sign(number(text))
        values += sorted([start, end])
        places += [bar.left, bar.right]
    assert_on_one_axis(values, places)
    return np.polyfit(values, places, 1)


def assert_cells(screen, cells, values, scale):
    for cell, value in zip(cells, values, strict=True):
        ((text, _),) = screen.texts(NUMBER, cell)
        assert says(text, value) and screen.tint(cell) == approx(value / scale, abs=0.03)
        assert bool(screen.shapes(sprites.stripes, cell)) == (number(text) < 0)


def assert_chances(screen, cells, chances):
    shown = [screen.texts(r"(plays )?\d+%", cell) for cell in cells]
    read = [sum(number(text.split()[-1]) for text, _ in texts) for texts in shown]
    assert read == approx(list(chances), abs=0.0051)


METHODS = {
    "sverl-global": (".*hurts", ".*helps"),
    "sverl-local": (".*hurts", ".*helps"),
    "shapley": (".*less likely", ".*more likely"),
    "value": (".*bad news", ".*good news"),
    "belief": ("lowers its estimate", "raises its estimate"),
}


def explanation(method):
    result = EXPLAINER.explain(BOARD, method)
    return result.for_move() if method == "shapley" else result


@pytest.mark.parametrize("method", METHODS)
def test_a_cell_is_teal_or_pink_in_proportion_to_its_value(game, method):
    screen, values = Screen(game, method=method), explanation(method).values
    assert_cells(screen, screen.cells, values, scale=max(0.1, *abs(values)))


@pytest.mark.parametrize("method", METHODS)
def test_each_end_of_the_legend_has_the_colour_that_its_words_mean(game, method):
    screen = Screen(game, method=method)
    negative, positive = map(screen.find, METHODS[method])
    (scale,) = screen.shapes(sprites.gradient, negative.union(positive))
    (stripes,) = screen.shapes(sprites.stripes, scale)
    for words, sign in (negative, -1), (positive, 1):
        end = min((scale.left + 1, scale.right - 2), key=lambda x: abs(x - words.centerx))
        assert sign * tint(screen.pixel((end, scale.centery))) > 0.4
        assert stripes.collidepoint(end, scale.centery) == (sign < 0)


def test_the_board_shows_its_marks_its_names_and_the_moves_that_the_agent_plays(game):
    screen = Screen(game)
    assert "".join(map(screen.mark, screen.cells)) == BOARD
    reading_order = sorted(screen.cells, key=lambda cell: (cell.y, cell.x))
    assert [screen.texts("[abc][123]", cell)[0][0] for cell in reading_order] == list(CELL_NAMES)
    assert_chances(screen, screen.cells, EXPLAINER.policy.probabilities(BOARD))


def test_the_move_that_is_explained_is_the_one_ringed(game):
    screen = Screen(game, mode="play", moves="a1b2c1b1")
    ringed = [bool(screen.shapes(Box, cell, theme.ACTIVE)) for cell in screen.cells]
    assert ringed == [name == "b1" for name in CELL_NAMES]


def test_the_winning_line_crosses_the_three_cells_that_won(game):
    screen = Screen(game, moves="a1a2b2a3c3")
    pieces = screen.shapes(sprites.strokes, screen.cells[0].union(screen.cells[8]))
    line = [r.center for r in pieces if screen.pixel(r.center) == theme.ACTIVE]
    ends = [
        [CELL_NAMES[i] for i, cell in enumerate(screen.cells) if cell.collidepoint(point)]
        for point in (line[0], line[-1])
    ]
    assert ends == [["a1"], ["c3"]]


@pytest.mark.parametrize("view", [*METHODS, "overall"])
def test_the_waterfall_steps_from_seeing_nothing_to_seeing_all_nine(game, view):
    if view == "overall":
        screen, result = Screen(game, view=view), EXPLAINER.overall()
    else:
        screen, result = Screen(game, method=view), explanation(view)
    first, last = screen.find("Sees nothing"), screen.find("Sees all nine")
    labels = screen.texts(".*[abc][123]", screen.row(first).union(screen.row(last)))
    labels.sort(key=lambda label: label[1].y)
    cells = [CELL_NAMES.index(text[-2:]) for text, _ in labels]
    assert first.y < last.y and sorted(cells) == list(range(9))
    assert all(np.diff(abs(result.values[cells])) < 1e-9)
    if view != "overall":
        assert [text[0] for text, _ in labels] == [BOARD[c].replace(".", "e") for c in cells]

    totals = list(accumulate(result.values[cells], initial=result.baseline))
    axis = assert_bars(screen, zip((at for _, at in labels), totals, totals[1:], strict=False))
    for label, total in (first, result.baseline), (last, result.full):
        (tick,) = screen.shapes(Box, screen.row(label), theme.TEXT)
        assert tick.centerx == approx(np.polyval(axis, total), abs=2.1)
        ((text, _),) = screen.texts(rf"{NUMBER}|\d+%", screen.row(label))
        assert number(text) == approx(total, abs=0.0051)


def test_every_move_shows_one_cell_s_effect_on_each_move(game):
    screen = Screen(game, view="moves", method="shapley", cell="a1")
    effects = EXPLAINER.explain(BOARD, "shapley").values[CELL_NAMES.index("a1")]
    moves = [move for move in range(9) if BOARD[move] == "."]
    assert_bars(screen, [(screen.find(f"Playing {CELL_NAMES[m]}"), 0, effects[m]) for m in moves])
    assert_cells(screen, [screen.cells[m] for m in moves], effects[moves], max(0.1, *abs(effects)))
    assert CELL_NAMES[effects.argmax()] in re.search("favours (.*?), and most", game.said)[1]
    assert CELL_NAMES[effects.argmin()] in re.search(r"works against (.*?)\.", game.said)[1]


def listed_pairs(screen):
    """Each pair in the panel: its label's rectangle, its two cells and the library's value."""
    interactions = explanation("sverl-global").interactions()
    for text, label in screen.texts("[abc][123] with [abc][123]"):
        pair = tuple(CELL_NAMES.index(name) for name in text.split(" with "))
        yield label, pair, interactions[pair]


def test_the_bars_of_pairs_are_the_strongest_interactions_of_each_sign(game):
    screen = Screen(game, view="pairs")
    pairs = list(listed_pairs(screen))
    assert_bars(screen, [(label, 0, value) for label, _, value in pairs])
    interactions = explanation("sverl-global").interactions()
    ranked = sorted(interactions[pair] for pair in combinations(range(9), 2))
    assert sorted(value for _, _, value in pairs) == approx(ranked[:2] + ranked[-2:])
    assert "work together" in game.said and "more than apart" in game.said


def test_a_line_joins_each_pair_solid_if_positive_and_thicker_if_stronger(game):
    screen = Screen(game, view="pairs")
    board = screen.cells[0].union(screen.cells[8])
    images = {s.area: s.make(*s.arguments) for s in game.canvas.shapes if isinstance(s, Sprite)}
    lines = [r for r in screen.shapes(sprites.strokes, board) if r.collidelistall(screen.cells)[1:]]
    thickness = {}
    for _, pair, value in listed_pairs(screen):
        middles = [screen.cells[cell].scale_by(0.25) for cell in pair]
        line = min(
            (r for r in lines if len(r.collidelistall(middles)) == 2), key=lambda r: r.w * r.h
        )
        image = images[tuple(line)]
        ink = pygame.mask.from_surface(image)
        assert image.get_at(ink.outline()[0])[:3] == (TEAL if value > 0 else PINK)
        assert (len(ink.connected_components()) == 1) == (value > 0)
        assert any(says(text, value) for text, _ in screen.texts(NUMBER, line.inflate(20, 20)))
        thickness[abs(value)] = widest_square(pygame.surfarray.array_alpha(image) > 127)
    widths = [thickness[strength] for strength in sorted(thickness)]
    assert widths[0] < widths[-1]


def widest_square(ink):
    """The side of the largest square that fits inside the ink."""
    if not ink.any():
        return 0
    return 1 + widest_square(ink[1:, 1:] & ink[1:, :-1] & ink[:-1, 1:] & ink[:-1, :-1])


def test_the_legend_of_pairs_puts_each_kind_of_line_beside_its_words(game):
    screen = Screen(game, view="pairs")
    less, more = screen.find("less together"), screen.find("more together")
    (solid,), dots = (screen.shapes(Box, less.union(more), colour) for colour in (TEAL, PINK))
    assert len(dots) > 2
    assert abs(solid.centerx - more.centerx) < abs(dots[0].centerx - more.centerx)


@pytest.fixture
def blindfold(game):
    """The agent does not see a1, b1 or c1, and c1 is selected."""
    return Screen(game, view="blindfold", hide="a1b1c1", cell="c1")


SEEN = 0b000_111_111


def test_the_blindfold_covers_the_hidden_cells_and_shows_the_blind_agent_s_moves(blindfold):
    covered = [blindfold.game.colour(cell) == theme.COVER for cell in range(9)]
    assert covered == [False] * 6 + [True] * 3
    assert_chances(blindfold, blindfold.cells, EXPLAINER.partial_policy(BOARD, SEEN))


def test_the_imagined_boards_show_their_marks_their_shares_and_a_dot_for_each_move(blindfold):
    captions = blindfold.texts(r"\d+% likely", blindfold.panel)
    guesses = EXPLAINER.guesses(BOARD, SEEN, 4)
    chances, diameters = [], []
    for (text, caption), guess in zip(captions, guesses, strict=True):
        assert number(text.split()[0]) == approx(guess.share, abs=0.0051)
        squares = [Rect(s.area) for s in blindfold.game.canvas.shapes if isinstance(s, Sprite)]
        board = max(
            (r for r in squares if r.collidepoint(caption.centerx, caption.y - 20)),
            key=lambda r: r.w,
        )
        side = board.w / 3
        cells = [
            Rect(board.x + c % 3 * side, board.y + c // 3 * side, side, side) for c in range(9)
        ]
        assert "".join(map(blindfold.mark, cells)) == guess.board
        dark = [blindfold.pixel((cell.centerx, cell.y + 2)) == theme.COVER for cell in cells]
        assert dark == [False] * 6 + [True] * 3
        for cell, chance, mark in zip(cells, guess.chances, BOARD, strict=True):
            dots = blindfold.shapes(Box, cell, TEAL if mark == "." else theme.FAINT)
            assert len(dots) == (1 if chance > 0 else 0)
            chances += [chance for _ in dots]
            diameters += [dot.w for dot in dots]
    assert len(set(chances)) > 1
    areas_in_proportion = max(diameters) * np.sqrt(np.array(chances) / max(chances))
    assert diameters == approx(list(areas_in_proportion), abs=2)


def test_the_columns_are_the_gains_the_dashes_their_mean_and_the_dot_the_gain_now(blindfold):
    result, c1 = explanation("sverl-global"), CELL_NAMES.index("c1")
    values, heights = [], []
    for size, gain in enumerate(result.gains_by_size(c1)):
        label = blindfold.find(str(size))
        column = Rect(label.centerx - 24, label.y - 86, 48, 86)
        (bar,) = blindfold.shapes(Box, column, TEAL, PINK, theme.MUTED)
        text, *pink = (text for text, _ in blindfold.texts(NUMBER, column))
        assert says(text, gain) and blindfold.sign(bar) == np.sign(number(text))
        values += sorted([0, gain])
        heights += [-bar.bottom, -bar.top]
        dots = blindfold.shapes(Box, column, theme.ALERT)
        assert len(dots) == (1 if size == SEEN.bit_count() else 0)
        for dot in dots:
            values.append(result.game[SEEN | 1 << c1] - result.game[SEEN])
            heights.append(-dot.centery)
            assert says(*pink, values[-1]) and blindfold.texts(NUMBER, dot)[0][0] == pink[0]
        values.append(result.values[c1])
        heights.append(-blindfold.shapes(Box, column, theme.TEXT)[0].centery)
    assert_on_one_axis(values, heights)


def test_the_agent_s_table_has_each_record_under_its_heading(game):
    screen = Screen(game, view="agent")
    for opponent in "Random", "Minimax", "Casual":
        assert screen.table(opponent) == record(EXPLAINER.outcomes(opponent.lower()))
    assert screen.table("Worst case") == record(EXPLAINER.worst_case())


def test_the_training_curve_shows_wins_and_losses_at_each_stage(game):
    screen = Screen(game, view="agent")
    key = screen.row(screen.find("0 to 100%").move_to(x=0))
    chart = Rect(key.bottomleft, (WINDOW.w, 110))
    shares, heights = [], []
    for name, field in ("wins", "win"), ("loses", "loss"):
        ((_, words),) = screen.texts(name, key)
        colour = screen.pixel((words.x - 8, words.centery))
        assert colour == (TEAL if name == "wins" else PINK)
        points = []
        for text, label in screen.texts(r"\d+k?", chart):
            stage = Explainer(f"q-learner@{text.replace('k', '000')}", "casual")
            column = Rect(label.centerx - 10, key.bottom, 20, label.y - key.bottom)
            (point,) = screen.shapes(Box, column, colour)
            shares.append(getattr(stage.outcomes(), field))
            heights.append(-point.centery)
            points.append(point.center)
        for x, y in np.add(points[1:], points[:-1]) // 2:  # The line runs from point to point.
            assert {screen.pixel((x, y + down)) for down in (-1, 0, 1)} & {TEAL, PINK}
    top, bottom = sorted(r.y for r in screen.shapes(Box, chart, theme.RULE))
    (lit,) = screen.shapes(Box, chart.inflate(0, 20), theme.LIT)
    assert [text for text, _ in screen.texts(".*", lit)] == ["3k"] and len(shares) == 16
    assert_on_one_axis([*shares, 0, 1], [*heights, -bottom, -top])


def test_compare_puts_each_agent_s_board_and_record_on_its_own_side(game):
    screen = Screen(game, Rect(0, 0, 1920, 1080), view="compare", rival="minimax")
    both = compare(AGENT, "minimax", opponent="casual")
    sides = {"Left": both.first, "Right": both.second}
    values = {side: each.explain(BOARD, "sverl-global").values for side, each in sides.items()}
    targets = [target.rect for target in game.canvas.targets if target.spot.name[:5] == "cell "]
    targets.sort(key=lambda cell: cell.x)
    scale = max(abs(np.concatenate(list(values.values()))))
    for side, name, cells in (
        ("Left", "Q-learner.*", targets[:9]),
        ("Right", "Minimax", targets[9:]),
    ):
        cells.sort(key=lambda cell: (cell.y, cell.x))
        assert screen.texts(name, Rect(cells[0].x, cells[0].y - 45, 3 * cells[0].w, 45))
        assert_cells(screen, cells, values[side], scale)
        assert_chances(screen, cells, sides[side].policy.probabilities(BOARD))
        assert screen.table(name) == record(sides[side].outcomes())
