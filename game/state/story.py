"""What the panel says about a state, and where its charts go."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from explain import CELL_NAMES
from explain.report import surprises, words
from explain.report.figures import shown, signed
from explain.tictactoe.agents import games_trained
from explain.tictactoe.rules import EMPTY_BOARD, legal_moves, to_move

from . import tour
from .model import ALL_CELLS, State
from .reading import Reading


class Passage(NamedTuple):
    text: str
    tone: Literal["plain", "alert", "note", "aside"] = "plain"
    """An aside is left out where room is short."""


class Figure(NamedTuple):
    """The place of a chart among the passages."""

    kind: Literal["waterfall", "levels", "sizes", "pairs", "moves"]
    optional: bool = False


class Story(NamedTuple):
    title: str
    parts: Sequence[Passage | Figure]

    def text(self) -> str:
        passages = [part.text for part in self.parts if isinstance(part, Passage)]
        return " ".join([self.title, *passages])


def story(state: State, reading: Reading | None, busy: bool) -> Story:
    notice = [Passage(state.notice, "alert")] if state.notice else []
    if busy:
        return Story("Computing…", [*notice, Passage("Working out the exact values.", "note")])
    if reading is None:
        only = Passage(f"The agent plays {state.settings.seat.upper()} only.")
        return Story("Nothing to explain yet", [*notice, only])
    title, parts = _LENSES.get(state.lens, _cells)(state, reading)
    if state.tour:
        step = tour.STEPS[state.tour.step]
        said = (step.tell if tour.is_done(step, state) else step.ask)(state).split("\n")
        figure = [part for part in parts if isinstance(part, Figure)][-1 if step.needs_chart else 0]
        passages = [Passage(said[0]), *(Passage(request, "alert") for request in said[1:])]
        return Story(
            step.title, [*notice, *passages, figure._replace(optional=not step.needs_chart)]
        )
    notes = [Passage(note, "note") for note in _notes(state, reading)]
    reminder = Passage(surprises.STILL_KNOWS, "aside")
    return Story(title, [*notice, *_context(state, reading), *parts, *notes, reminder])


def _context(state: State, reading: Reading) -> list[Passage]:
    """What the reader must know before the numbers."""
    lines, index = [], state.decision
    if reading.mistake:
        ranked = [board for board, _ in state.explainer.mistakes()]
        place = ranked.index(reading.mistake.board) + 1
        lines.append(f"Mistake {place:,} of {len(ranked):,}. {reading.mistake}")
    if index is not None and index != state.history.at and state.lens != "overall":
        mark, cell = to_move(state.history.boards[index]), CELL_NAMES[state.history.moves[index]]
        lines.append(f"Last decision: {mark} played {cell}, then still empty.")
    if state.history.board == EMPTY_BOARD and not any(map(shown, reading.values)):
        lines.append("Make a move to begin. New here? Take the Tour.")
    return [Passage(line, "alert") for line in lines]


def _notes(state: State, reading: Reading) -> list[str]:
    notes = surprises.notes(state.explainer, reading.result)
    settings = state.settings
    stages = games_trained(settings.policy), games_trained(settings.opponent)
    if stages != (None, None) or state.player("policy") is state.own_policy:
        notes.insert(0, words.record(settings, state.explainer.outcomes()))
    return [*notes, words.units(reading.result)]


def _cells(state: State, reading: Reading) -> Story:
    return Story(
        words.question(reading.result), [Passage(reading.result.sentence()), Figure("waterfall")]
    )


def _moves(state: State, reading: Reading) -> Story:
    assert reading.source is not None and reading.result.board is not None
    board, values = reading.result.board, reading.values
    moves = legal_moves(board)
    effects = [
        f"{verb} {words.listing([CELL_NAMES[m] for m in moves if shown(values[m]) == extreme])} "
        f"the most, {signed(extreme)}"
        for verb, extreme in (
            ("favours", shown(values.max())),
            ("works against", shown(values.min())),
        )
        if extreme
    ]
    text = (
        f"For {words.agent(reading.result)}, seeing {words.cell_phrase(board, reading.source)} "
        f"{', and '.join(effects) or 'shifts no move by as much as 0.01'}."
    )
    aside = Passage("The effects on all the moves add up to zero.", "note")
    title = f"How does {CELL_NAMES[reading.source]} sway every move?"
    return Story(title, [Passage(text), Figure("moves"), aside])


def _pairs(state: State, reading: Reading) -> Story:
    result = reading.result
    subject = "score" if result.move is None else f"chance of {CELL_NAMES[result.move]}"
    subject = "forecast" if result.method == "value" else subject
    scope = "" if state.focus is None else f" with {CELL_NAMES[state.focus]}"
    text = f"No pair{scope} adds as much as 0.01 more or less together than apart."
    if reading.pairs:
        first, second, value = reading.pairs[0]
        text = (
            f"No pair{scope} interacts more than {words.cell_phrase(result.board, first)} and "
            f"{words.cell_phrase(result.board, second)}. Seen together they add "
            f"{signed(abs(value)).lstrip('+')} {'more' if value > 0 else 'less'} to the {subject} "
            f"for {words.agent(result)} than they do apart."
        )
    return Story("Which cells work together?", [Passage(text), Figure("pairs")])


def _blindfold(state: State, reading: Reading) -> Story:
    result, seen, cell = reading.result, state.seen, state.focus
    count = seen.bit_count()
    names = [[CELL_NAMES[c] for c in range(9) if seen >> c & 1 == side] for side in (0, 1)]
    if seen in (0, ALL_CELLS):
        sight = "Seeing all nine cells" if seen else f"Blind{words.span(result)}"
    elif count < 4:
        sight = f"Seeing only {words.listing(names[1])}{words.span(result)}"
    else:
        sight = f"Blind to {words.listing(names[0])}{words.span(result)}"
    text = f"{sight}, {words.claim(result, result.game[seen])}."
    title = f"The agent sees {count} of 9 cells"
    if cell is None:
        invitation = Passage("Hide a cell to find out what seeing it adds.", "alert")
        return Story(title, [Passage(text), Figure("levels"), invitation])
    name = CELL_NAMES[cell]
    without, including = reading.without_and_with(cell, seen)
    gain = (
        f"Without {name} {words.amount(result, without)}, with it "
        f"{words.amount(result, including)}: it adds {signed(including - without)} now."
    )
    mean = f"The bars' mean (dashed), {signed(result.values[cell])}, is its Shapley value."
    levels = Figure("levels", optional=True)
    return Story(
        title, [Passage(text), levels, Passage(gain, "alert"), Figure("sizes"), Passage(mean)]
    )


_LENSES = {"blindfold": _blindfold, "pairs": _pairs, "moves": _moves}
