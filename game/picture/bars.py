"""What the panel's chart holds for each lens."""

from dataclasses import dataclass

from explain import CELL_NAMES, Explanation
from explain.report import words
from explain.report.figures import largest_first, signed
from explain.sverl.shapley import gains_by_size
from explain.tictactoe.rules import legal_moves

from ..state.model import State
from ..state.reading import Reading
from ..state.story import Figure


@dataclass(frozen=True)
class Bar:
    label: str
    short_label: str
    start: float
    end: float
    text: str
    cell: int | None = None
    lit: bool = False
    level: bool = False
    """A level is a value of v(C), drawn as a tick. Any other bar is a change."""


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    caption: str = ""
    """A chart with a caption under it is always drawn in columns."""
    mean: float | None = None
    dot: float | None = None
    """One of the values that the lit bar averages."""


def chart_for(figure: Figure, state: State, reading: Reading) -> Chart:
    charts = {
        "waterfall": _waterfall,
        "levels": _levels,
        "sizes": _by_size,
        "pairs": _pairs,
        "moves": _moves,
    }
    return charts[figure.kind](state, reading)


def _lit(state: State) -> int | None:
    return state.focus if state.pointed is None else state.pointed


def _pairs(state: State, reading: Reading) -> Chart:
    bars = []
    for first, second, value in reading.pairs:
        names = CELL_NAMES[first], CELL_NAMES[second]
        bars.append(Bar(" with ".join(names), " ".join(names), 0, value, signed(value)))
    return Chart(bars)


def _moves(state: State, reading: Reading) -> Chart:
    legal, bars = legal_moves(reading.result.board or ""), []
    for move in filter(legal.__contains__, largest_first(reading.values)):
        name, value = CELL_NAMES[move], reading.values[move]
        bars.append(
            Bar(f"Playing {name}", name, 0, value, signed(value), move, move == _lit(state))
        )
    return Chart(bars)


def _level(result: Explanation, label: str, short_label: str, worth: float) -> Bar:
    return Bar(label, short_label, worth, worth, words.amount(result, worth), level=True)


def _ends(result: Explanation) -> tuple[Bar, Bar]:
    return (
        _level(result, "Sees nothing", "blind", result.baseline),
        _level(result, "Sees all nine", "all", result.full),
    )


def _waterfall(state: State, reading: Reading) -> Chart:
    """From the baseline to the full value, one cell at a time, largest first."""
    result, lit = reading.result, _lit(state)
    first, last = _ends(result)
    bars = [first]
    for cell in largest_first(result.values):
        name, value, start = CELL_NAMES[cell], result.values[cell], bars[-1].end
        holds = result.board[cell].replace(".", "empty") if result.board else ""
        label = f"{name}  {holds}".strip()
        bars.append(Bar(label, name, start, start + value, signed(value), cell, cell == lit))
    return Chart([*bars, last])


def _levels(state: State, reading: Reading) -> Chart:
    result, seen = reading.result, state.seen
    first, last = _ends(result)
    return Chart([first, _level(result, "Sees now", "now", result.game[seen]), last])


def _by_size(state: State, reading: Reading) -> Chart:
    """The Shapley formula as a picture: the mean of these bars is the cell's value."""
    result, cell = reading.result, state.focus
    assert cell is not None
    others = (state.seen & ~(1 << cell)).bit_count()
    bars = [
        Bar(str(size), str(size), 0, gain, signed(gain), lit=size == others)
        for size, gain in enumerate(gains_by_size(result.game, cell))
    ]
    caption = f"{CELL_NAMES[cell]}'s gain with 0 to 8 others seen. Dot: now"
    without, including = reading.without_and_with(cell, state.seen)
    return Chart(bars, caption, mean=result.values[cell], dot=including - without)
