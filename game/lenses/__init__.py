"""The ways of looking at a position. Each tab has a module, which registers its lenses.

This module gives the content of the lens on screen, and adds what any lens can have over it: the
header of a walk, a student's guess, and the settings that are not the usual ones.
"""

from functools import partial
from typing import Literal

from explain import CELL_NAMES, Explanation
from explain.report import verdicts, words
from explain.report.figures import signed
from explain.tictactoe.rules import to_move

from .. import commands, tour, turns, walks
from ..commands import COMMANDS, Control, Intent, PickFile, SolverAction
from ..picture.blocks import Alert, Block, Buttons, Heading, Note, Paragraph, Title
from ..picture.board import Board
from ..solver import Pausable, Solver
from ..state import choosing, playing, viewing
from ..state.model import AGENT, CHALLENGE_LENSES, OPENING, State, WalkKind
from . import commentary, content, players, tour_guide
from .content import Content, NothingToShow, without_numbers

# Importing a lens's module registers it, so this is the order of the tabs.
from . import why, blindfold, pairs, agent, compare, mystery  # noqa: F401 isort: skip


def cell_intent(way: Literal["tap", "digit"], state: State, cell: int) -> Intent:
    """What a tap on a cell, or its digit key, does in this state."""
    lens = state.lens
    if state.awaits_guess:
        return partial(viewing.guess, cell)
    needs_a_move = lens.has_position and state.explained is None
    if needs_a_move or (way in lens.played_by and not state.tour):
        return SolverAction(partial(turns.user_move, cell))
    return partial(lens.press or tour.select, cell)


def content_of(state: State, solver: Solver) -> Pausable[Content]:
    """What the state's lens shows, with whatever the tour, a walk or a guess adds to it."""
    if state.tour:
        return (yield from tour_guide.content(state.tour.step, state, solver))
    if state.missing:
        return _waiting_for_file(state)
    try:
        shown: Content = yield from state.lens.content(state, solver)
    except NothingToShow as reason:
        shown = without_numbers(state, "Nothing to explain yet", str(reason))
    if "tap" not in state.lens.played_by:  # Where one plays on, the board is the game's own.
        shown = content.before_the_move(shown, state)
    if state.guessing and shown.result:
        shown = _ask_or_judge(shown, state)
    if state.walk and state.walk.kind in state.lens.walks:
        shown = yield from _with_walk_header(shown, state.walk.kind, state, solver)
    if state.lens_name not in CHALLENGE_LENSES:  # Those keep to the usual settings.
        shown = _with_changed_settings(shown, state)
    return (yield from mystery.added_to(shown, state, solver)) if state.challenge else shown


def _waiting_for_file(state: State) -> Content:
    assert state.missing
    name = state.name(state.missing)
    file = players.full_label(name, state) if state.loaded[name].fingerprint else "a file"
    text = f"This link needs {file} as its {state.missing}. Load that file, or drop it here."
    shown = without_numbers(state, "Waiting for a file", text)
    load = Buttons([Control("load missing", "Load the file", PickFile(state.missing))])
    return shown._replace(blocks=[*shown.blocks, load], headline="Waiting for a file")


def _with_changed_settings(shown: Content, state: State) -> Content:
    """Adds a line that names each setting that is not as in a new game."""
    now, usual = vars(state.settings), vars(OPENING.settings)
    changed = [
        f"{COMMANDS[n].label}: {setting_label(now[n])}."
        for n in choosing.CHOICES
        if now[n] != usual[n]
    ]
    if state.is_small and now["opponent"] != usual["opponent"]:  # A wide screen always names it.
        changed.insert(0, f"Opponent: {players.label(now['opponent'], state)}.")
    note = Note(" ".join(changed))
    is_cramped = state.is_small and shown.panel_in_sight
    return shown._replace(blocks=[*shown.blocks, note] if is_cramped else [note, *shown.blocks])


def setting_label(value: str | float) -> str:
    """The value of a setting, as its button shows it."""
    if isinstance(value, str):
        return words.HIDDEN_NAMES.get(value, value).capitalize()
    return f"{value:g}".replace("-", "−")


def _ask_or_judge(shown: Content, state: State) -> Content:
    """A question in place of a lens's content or, after the guess, that content and a verdict."""
    result = shown.result
    assert result
    if not state.awaits_guess:
        verdict = _verdict(state.guesses[state.guess_key], result)
        is_same_question = result.move is None or state.chosen_move is None
        return shown._replace(blocks=[Alert(verdict if is_same_question else ""), *shown.blocks])
    board, move = content.game_board(state) if result.board else Board(), ""
    if result.board and state.played is not None:
        move = f"{commentary.describe_move(result.board, state.played)}. "
    blocks: list[Block] = [
        Title("Which cell matters most?"),
        Paragraph(f"{move}Guess the cell with the largest value, whatever its sign."),
        Note(words.question(result)),
    ]
    hint = [f"{content.press(state)} a cell to guess."]
    panel = shown.blocks if state.lens_name == AGENT else blocks  # That tab's panel has no values.
    return Content([board], panel, hint, headline="Your guess")


def _verdict(cell: int, result: Explanation) -> str:
    if not (best := content.top_cells(result)):
        return "A trick question: no cell matters here."
    figure = signed(result.values[cell], words.decimals(result))
    move = "" if result.move is None else f" for the move {CELL_NAMES[result.move]}"
    opening = "Right" if cell in best else "Not quite"
    return f"{opening}: you guessed {CELL_NAMES[cell]}, which has {figure}{move}."


def _with_walk_header(
    shown: Content, kind: WalkKind, state: State, solver: Solver
) -> Pausable[Content]:
    """The content with the header. That stays when the user plays on, so there is a way back."""
    stops, place, lost_game = yield from walks.route(kind, solver, state)
    explainer, board = (yield from solver.explainer(state)), state.history.board
    title, text = walks.TITLES[kind] if stops else walks.NO_STOPS[kind], ""
    has_previous = has_next = bool(stops)
    if place is not None and lost_game:
        title += f": move {place} of {len(stops) - 1}"
        text, has_previous, has_next = _winners_move(state), place > 0, place < len(stops) - 1
    elif place is not None:
        title = f"{title.removesuffix('s')} {place + 1:,} of {len(stops):,}"
        mistake = kind == "mistakes" and (explainer.mistake(board) or explainer.blunder(board))
        if mistake and not state.awaits_guess:
            tags: dict[int | None, str] = {mistake.played: "worse", mistake.better: "better"}
            shown = shown._replace(boards=[content.with_tags(each, tags) for each in shown.boards])
            text = verdicts.mistake(mistake)
    controls = [
        Control("previous", "Previous", commands.walk(kind, -1), enabled=has_previous),
        Control("onward", "Next", commands.walk(kind, 1), enabled=has_next),
        Control("done", "Done", playing.end_walk),
    ]
    blocks = [Heading(title), Buttons(controls), Alert(text), *shown.blocks]
    return shown._replace(blocks=blocks, panel_in_sight=content.PANEL_IN_SIGHT)


def _winners_move(state: State) -> str:
    """Describes the last move if it was the winner's. The panel describes the agent's own moves."""
    history = state.history
    if not history.at or to_move(history.board) == state.match.side:
        return ""
    last = history.at - 1
    return f"{commentary.describe_move(history.boards[last], history.moves[last])}."
