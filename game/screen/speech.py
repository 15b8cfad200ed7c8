"""A screen in words: each cell's name, the whole screen, and what has just happened."""

from collections.abc import Sequence

from explain import CELL_NAMES
from explain.report.figures import percent
from explain.report.names import cell_phrase
from explain.tictactoe.rules import to_move

from ..picture.board import Board
from ..picture.outline import PANEL, Part, find, flatten, sentences
from .scene import Scene, headline

CELLS = [f"cell {cell}" for cell in range(9)]
TAGS = {
    "move": "the move that is explained",
    "later": "played later",
    "hide": "to be hidden",
    "seen": "the cell that is seen",
    "??": "a losing move",
    "?": "a missed win",
}
"""The words for those tags that only make sense to the eye."""
STAGE_SENTENCES = 2
"""How much of the panel is spoken at each new stage of an activity."""


def cell_name(cell: int, boards: Sequence[Board], selected: int | None) -> str:
    """Such as "a1, X, seeing it adds 0.26". Of two boards, it gives the figures on both."""
    mark, tag = boards[0].marks[cell], boards[0].tags.get(cell, "")
    words = [CELL_NAMES[cell], "empty" if mark == "." else mark, TAGS.get(tag, tag)]
    for board in boards:
        figure = board.figure(cell).lstrip("+")
        if figure and board.legend and cell not in board.covered:
            figure = board.legend.figure.replace("{}", figure, 1)
        words.append(f"{board.caption}: {figure}" if board.caption else figure)
        if board.chances[cell] > 1e-12:
            words.append(f"plays {percent(board.chances[cell])}")
    return ", ".join(filter(None, [*words, "selected" if cell == selected else ""]))


def spoken(scene: Scene, outline: Sequence[Part]) -> str:
    """The whole screen: the selection, and then the dialog, or the last move and the panel."""
    selected, board, words = scene.state.selected, scene.content.boards[0], []
    if selected is not None:
        phrase, figure = cell_phrase(board.marks, selected), board.figure(selected)
        words.append(f"Selected {phrase}, {figure}." if figure else f"Selected {phrase}.")
    if not scene.dialog:
        words += [*_last_move(scene), f"{headline(scene)}."]
    return " ".join([*words, *_body(outline)])


def happened(before: Scene, old: Sequence[Part], after: Scene, new: Sequence[Part]) -> str:
    """What is new from one screen to the next: a notice, a move, the headline, and a few words."""
    was, now = before.state, after.state
    has_moved, is_noticed = now.history != was.history, after.notice not in ("", before.notice)
    words = [after.notice] if is_noticed else []
    if has_moved or headline(after) != headline(before):
        words += [*(_last_move(after) if has_moved else []), f"{headline(after)}."]
    if is_noticed or now.reply_is_due:  # The agent's reply would interrupt.
        return " ".join(words)

    said = {*sentences(old), *(part.text for part in flatten(old))}
    body = [each for each in _body(new) if each not in said]
    if now.underway and now.underway != was.underway and not after.dialog:
        return " ".join([*words, *body[:STAGE_SENTENCES]])
    # A dialog speaks for itself, as it takes the focus or gives it back.
    if (was.dialog, bool(was.imports)) != (now.dialog, bool(now.imports)):
        return " ".join(words)
    choices = [part.words for part in flatten(new) if part.role == "group" and part.text in said]
    if after.dialog or not (has_moved or after.content.bar):
        body = [*(each for each in choices if each and each not in said), *body]
    cells = [f"{p.text}." for p in flatten(new) if p.name in CELLS and p.text not in said]
    only_marks_cells = len(cells) <= 3 and not words and was.focus == now.focus
    return " ".join([*words, *(body[:1] or (cells if only_marks_cells else []))])


def described(scene: Scene) -> str:
    """A picture of the scene in words: each board's figures, and then the panel."""
    words = [scene.notice, f"{headline(scene, for_player=False)}."]
    for board in scene.content.boards:
        figures = [
            f"{name} {board.figure(c)}" for c, name in enumerate(CELL_NAMES) if board.figure(c)
        ]
        if board.legend and figures:
            caption = board.caption and f"{board.caption}:"
            words += [board.legend.meaning, caption, f"{', '.join(figures)}."]
    parts = filter(None, (block.part() for block in scene.content.blocks))
    return " ".join(filter(None, [*words, *sentences(parts)]))


def _body(outline: Sequence[Part]) -> list[str]:
    """The sentences of the panel or, where there is none, of the dialog."""
    panel = find(PANEL, outline)
    return sentences([panel] if panel else outline)


def _last_move(scene: Scene) -> list[str]:
    history = scene.state.history
    if not history.at:
        return []
    board, cell = history.boards[history.at - 1], history.moves[history.at - 1]
    return [f"{to_move(board)} on {CELL_NAMES[cell]}."]
