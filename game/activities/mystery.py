"""Mystery agents: each plays like Minimax but for one flaw. Find it, name it, and use it to win."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from explain import CELL_NAMES, as_policy
from explain.report.figures import percent, signed
from explain.sverl.methods import SVERL_GLOBAL
from explain.sverl.refusals import one_of
from explain.tictactoe.minimax import FLAWS
from explain.tictactoe.rules import EMPTY_BOARD, LINES

from ..commands import COMMANDS, Control
from ..lenses import commentary, compare, content, content_of, why
from ..lenses.content import Content, Decision
from ..picture.blocks import Alert, Block, Buttons, Choices, Heading, Note, Paragraph, Success
from ..picture.board import Board
from ..solver import Pausable, Solver
from ..state import activity, choosing, playing, viewing
from ..state.agents import MINIMAX
from ..state.history import USER, History
from ..state.model import ALL_CELLS, COMPARE, FOR_PLAY, OTHER, WHY, Action, Match, State
from ..state.records import Activity, Fields
from ..state.spelling import read_count

KINDS = {
    "First": (1, 4, 8, 11),  # A corner.
    "Second": (2, 5),  # A middle line.
    "Third": (3,),  # The centre.
    "Fourth": (6, 9, 12, 14),  # An edge.
    "Fifth": (7, 10, 13, 15),  # An outer line.
    "Sixth": (16, 17),  # A diagonal.
}
"""The six different agents, easiest first. The numbers of each are its turns and reflections."""
GAME, EXAMPLE, OVERALL, NAMING, ANSWER = "game", "example", "overall", "naming", "answer"
HINTS_IN_LINKS = {"off": GAME, "example": EXAMPLE, "on": OVERALL}
BLUNDERS_TRIED = 12


class Progress(NamedTuple):
    """How far the user has got with one mystery agent."""

    number: int
    is_named: bool = False
    """Whether the user has named the flaw. Until then nothing may give it away."""
    is_beaten: bool = False
    stage: str = GAME
    picked: Sequence[int] = ()
    """The cells that the user has picked out as the flaw: one, or several of a line."""
    is_checked: bool = False
    """Whether the user has asked if those are right."""

    @property
    def suspect(self) -> tuple[int, ...]:
        """What the picked cells stand for: one cell, a whole line, or nothing."""
        if len(self.picked) < 2:
            return tuple(self.picked)
        return next((line for line in LINES if set(self.picked) <= set(line)), ())


# Actions


def _start(kind: str, state: State) -> State:
    """Goes back to the agent of this kind that was left unfinished, or starts a random one."""
    words, numbers = state.achieved, KINDS[kind]
    begun = [n for n in numbers if str(n) not in words and f"met{n}" in words]
    if begun:
        number = max(begun, key=lambda n: (f"named{n}" in words, f"beaten{n}" in words))
        progress = Progress(number, f"named{number}" in words, f"beaten{number}" in words)
    else:
        progress = Progress(random.Random(state.seed).choice(numbers))
    screen = choosing.choose_player("policy", f"mystery{progress.number}", activity.fresh(state))
    return _with(progress, activity.enter(MYSTERY, progress, screen, state))


def _with(progress: Progress, state: State) -> State:
    """Notes the progress, also for later visits. A finished agent is noted by its bare number."""
    number, is_named, is_beaten, *_ = progress
    words = {"met": True, "named": is_named, "beaten": is_beaten, "": is_named and is_beaten}
    achieved = state.achieved | {f"{word}{number}" for word, holds in words.items() if holds}
    return activity.advance(progress, replace(state, achieved=achieved))


def _show(stage: str, state: State) -> State:
    """Opens one of the screens. The hints and the answer are true of the usual settings only."""
    if stage != GAME:
        state = choosing.choose_preset(FOR_PLAY, viewing.choose_lens(WHY, state))
    progress = _progress(state)
    picked = () if progress.is_checked else progress.picked  # A wrong answer is not shown again.
    return activity.advance(progress._replace(stage=stage, picked=picked, is_checked=False), state)


def _new_game(state: State) -> State:
    """A game as X, from which every mystery agent can be beaten, and with no blindfold."""
    return _show(GAME, replace(playing.with_match(Match(), state), seen=ALL_CELLS))


def _pick(cell: int, state: State) -> State:
    """Picks a cell as part of the flaw, or drops it. One off the line starts anew."""
    progress = _progress(state)
    picked = set() if progress.is_checked else set(progress.picked)
    progress = progress._replace(picked=sorted(picked ^ {cell}), is_checked=False)
    if progress.picked and not progress.suspect:
        progress = progress._replace(picked=[cell])
    return activity.advance(progress, state)


def _confirm(state: State) -> State:
    progress = _progress(state)
    if progress.suspect != FLAWS[progress.number]:
        return activity.advance(progress._replace(is_checked=True), state)
    return _with(progress._replace(is_named=True, stage=ANSWER), state)


def _press(cell: int, state: State) -> Action | None:
    stage = _progress(state).stage
    return None if stage == GAME else partial(viewing.select if stage == ANSWER else _pick, cell)


def _check(before: State, after: State) -> State:
    """Keeps the flaw secret until it is named, and notes a win."""
    old, is_same_agent = _progress(before), after.settings.policy == before.settings.policy
    tells = (
        _would_tell(after) if after.progress_in(MYSTERY) else activity.starts_another(before, after)
    )
    if is_same_agent and tells and not old.is_named:
        raise ValueError("That would give the answer away. Name its flaw first.")
    if after.progress_in(MYSTERY) != old:
        return after
    if after.settings.policy in after.loaded:  # A file of the user's is never refused.
        return activity.dismiss(after)
    if not is_same_agent:
        raise ValueError("Leave the challenge to choose another agent.")
    if _is_a_win(before.history, after):
        after = _with(old._replace(is_beaten=True), after)
    return after if activity.is_same_screen(before, after) else _show(GAME, after)


def _would_tell(state: State) -> bool:
    """Whether the lens compares the agent with another, or says what it relies on overall."""
    return state.lens.compares or not state.lens.has_position


def _is_a_win(last: History, state: State) -> bool:
    """Whether the user has just won a whole game, in which each side made all its own moves."""
    history, winner = state.history, state.history.winner
    if not winner or history.start != EMPTY_BOARD or not 0 < history.at - last.at <= 2:
        return False
    players = history.movers_of(winner), history.movers_of(OTHER[winner])
    return history.moves != last.moves and players == ({USER}, {state.settings.policy})


def _progress(state: State) -> Progress:
    return Progress(*state.progress_in(MYSTERY))


# What is shown


def _button(stage: str, label: str) -> Control:
    return Control(stage, label, partial(_show, stage))


BACK = _button(GAME, "Back")
NEXT = COMMANDS["challenge"]._replace(name="next mystery", label="Next challenge")


def _content(state: State, solver: Solver) -> Pausable[Content]:
    progress = _progress(state)
    if progress.stage == GAME:
        return (yield from _game(progress, state, solver))
    if progress.stage == ANSWER:
        return (yield from _answer(progress, state, solver))
    if progress.stage == NAMING:
        shown, bar = Content([Board()], [Heading("What is its flaw?")]), [_button(EXAMPLE, "Hint")]
    elif progress.stage == EXAMPLE:
        shown, bar = (yield from _example(progress, state, solver)), [_button(OVERALL, "Hint 2")]
    else:
        shown, bar = (yield from _overall(state, solver)), []
    can_check = bool(progress.picked) and not progress.is_checked
    check = Control("check", "Check", _confirm, lit=can_check, enabled=can_check)
    tags: dict[int | None, str] = dict.fromkeys(progress.picked, "picked")
    return shown._replace(
        boards=[board._replace(tags=tags, ringed=progress.picked) for board in shown.boards],
        blocks=[shown.blocks[0], _suspicion(progress), *shown.blocks[1:]],
        hint=[f"{content.press(state)} a cell, or the cells of a line."],
        headline="Name its flaw",
        bar=[BACK, *bar, check],
    )


def _game(progress: Progress, state: State, solver: Solver) -> Pausable[Content]:
    """Any lens's content. The Why tab says how far the user has got, and offers the way on."""
    shown, history = (yield from content_of(state, solver)), state.history
    if state.lens_name != WHY:
        return shown
    text, controls = "", [_button(EXAMPLE, "Hint"), _button(NAMING, "Name it")]
    if progress.is_named and progress.is_beaten:
        text, controls = "Done: you named its flaw, and beat it.", [NEXT]
    elif progress.is_named:
        text = f"It {_flaw(FLAWS[progress.number])}. Use that to beat it."
        controls = [_button(ANSWER, "Show me")]
    elif progress.is_beaten:
        text = "You have beaten it. Now name its flaw."
    elif history == History():
        text = yield from _introduction(state, solver)
    if history.winner == state.match.side and not progress.is_beaten:
        text = "A win counts only if you and the agent each make all your moves, with no blindfold."
    if history == History():
        shown = shown._replace(blocks=[])
    elif shown.result and not progress.is_named:  # Nothing says which cell matters most.
        decision = yield from content.decide(state, solver)
        shown = shown._replace(blocks=why.what_happened(state, decision))
    return shown.with_header(Paragraph(text), Buttons([*controls, COMMANDS["leave"]]))


def _introduction(state: State, solver: Solver) -> Pausable[str]:
    opponent = as_policy("random")
    own = (yield from solver.outcomes(state.player("policy"), opponent, "either")).win
    best = (yield from solver.outcomes(as_policy(MINIMAX), opponent, "either")).win
    decimals = 1 if percent(own) == percent(best) else 0
    return (
        f"This agent wins {percent(own, decimals)} of its games against Random, and Minimax "
        f"{percent(best, decimals)}. It has one flaw: play it, name the flaw, and beat it."
    )


def _example(progress: Progress, state: State, solver: Solver) -> Pausable[Content]:
    """The first hint: a position in which the agent goes wrong, beside Minimax."""
    comparing, own, best = yield from _telling_position(progress.number, state, solver)
    blocks = [Heading("Where it goes wrong"), _blocking(own, best), Note("Where do they differ?")]
    return compare.side_by_side(comparing, [own, best], blocks)


def _overall(state: State, solver: Solver) -> Pausable[Content]:
    """The second hint: what the agent relies on less than Minimax does, over all its games."""
    comparing = _beside_minimax(state)
    result = yield from compare.solve_overall_difference(comparing, solver)
    note = (
        "Each figure is what seeing that cell is worth to it over all its games, minus what it is "
        "worth to Minimax. The colours are stretched, so that the weakest has none."
    )
    blocks = [Heading("What it relies on less than Minimax"), Note(note)]
    shown = compare.difference_content(comparing, result, blocks)
    # All nine values are negative and can be close, so the colours run from the least to the most.
    depths = (result.values - result.values.max()) / np.ptp(result.values)
    return shown._replace(boards=[shown.boards[0]._replace(depths=depths.tolist())])


def _answer(progress: Progress, state: State, solver: Solver) -> Pausable[Content]:
    """The first hint's position again, with the flaw ringed and explained."""
    flaw = FLAWS[progress.number]
    comparing, own, best = yield from _telling_position(progress.number, state, solver)
    own_worth, best_worth = (signed(each.result.values[list(flaw)].sum()) for each in (own, best))
    still = "it sees its own mark there, and never plays on a taken cell"
    if len(flaw) > 1:
        still = "each of those cells is on other lines too"
    blocks = [
        Success(f"Right: it {_flaw(flaw)}.", bold=True),
        _blocking(own, best),
        Paragraph(
            f"The colours show why. Seeing {_name(flaw)} is worth {best_worth} to Minimax here, "
            f"and {own_worth} to this agent."
        ),
        Note(
            f"Even to this agent, {_name(flaw)} can be worth seeing: {still}. And what it sees "
            "there hints at the cells that are hidden."
        ),
    ]
    onward = NEXT if progress.is_beaten else Control("beat", "Now beat it", _new_game)
    shown = compare.side_by_side(comparing, [own, best], blocks)
    return shown._replace(
        boards=[each._replace(ringed=flaw) for each in shown.boards],
        headline="Where it matters",
        bar=[BACK, onward._replace(lit=True)],
    )


def _blocking(own: Decision, best: Decision) -> Block:
    move = best.usual_moves[0]
    return Paragraph(
        f"Here it must block on {CELL_NAMES[move]}. Minimax does that "
        f"{percent(best.chances[move])} of the time, and this agent {percent(own.chances[move])}."
    )


def _suspicion(progress: Progress) -> Block:
    """What the picked cells would mean, or the news that they are wrong."""
    if not progress.picked:
        return Paragraph("It misreads one cell, or ignores one line of three.")
    if not progress.is_checked:
        return Paragraph(f"Your answer: it {_flaw(progress.suspect)}.")
    if set(progress.suspect) < set(FLAWS[progress.number]):
        return Alert(f"Close: {_name(progress.suspect)} is only a part of its flaw.")
    return Alert(f"No, its flaw is not {_name(progress.suspect)}.")


def _flaw(cells: tuple[int, ...]) -> str:
    """What an agent with this flaw does, to follow "it"."""
    if len(cells) == 1:
        return f"takes your mark on {_name(cells)} for an empty cell"
    return f"plays as if {_name(cells)} did not count"


def _name(cells: tuple[int, ...]) -> str:
    """Such as "c1", "the left column" or "the diagonal from a3"."""
    if len(cells) == 1:
        return CELL_NAMES[cells[0]]
    line = commentary.LINE_NAMES[cells[0], cells[1], cells[2]]
    return f"the diagonal from {CELL_NAMES[cells[0]]}" if line == "diagonal" else f"the {line}"


def _beside_minimax(state: State) -> State:
    return replace(state, rival=MINIMAX, lens_name=COMPARE, is_small=False)


def _telling_position(
    number: int, state: State, solver: Solver
) -> Pausable[tuple[State, Decision, Decision]]:
    """Of the likeliest threats that the agent fails to block, the one where colours differ most."""
    comparing, flaw = _beside_minimax(state), list(FLAWS[number])
    both, gaps = (yield from solver.comparison(comparing)), {}
    for board in islice(filter(commentary.must_block, both.first.blunders()), BLUNDERS_TRIED):
        yield from both.first.prepare(SVERL_GLOBAL.name, board)
        yield from both.second.prepare(SVERL_GLOBAL.name, board)
        gaps[board] = round(both.difference(board, SVERL_GLOBAL.name).values[flaw].sum(), 9)
    comparing = playing.set_up(min(gaps, key=gaps.__getitem__), comparing)
    own, best = yield from compare.both_decisions(comparing, solver)
    return comparing, own, best


def _list(state: State) -> list[Block]:
    controls = [
        Control(
            f"mystery {kind.lower()}",
            kind,
            partial(_start, kind),
            note="done" if state.achieved & set(map(str, numbers)) else "",
            lit=any(number in numbers for number in state.progress_in(MYSTERY)[:1]),
        )
        for kind, numbers in KINDS.items()
    ]
    return [
        Heading("Mystery agents: find the flaw"),
        Choices("", "Each plays like Minimax, but for one cell or line.", controls),
    ]


# Links


def _write(state: State) -> tuple[State, Fields]:
    """Whoever opens the link has yet to find the flaw."""
    number, _, _, stage, *_ = _progress(state)
    hint = {EXAMPLE: "example", OVERALL: "on"}.get(stage, "")
    naming = {"view": NAMING} if stage == NAMING else {}
    return _without_spoilers(state), {
        "challenge": str(number),
        "policy": "",
        "hint": hint,
        **naming,
    }


def _read(screen_of: Callable[[Fields], State], fields: Fields) -> State:
    number = read_count("challenge", fields.get("challenge", ""), 1, len(FLAWS))
    stage = HINTS_IN_LINKS[one_of("hint", fields.get("hint", "off"), list(HINTS_IN_LINKS))]
    if fields.get("view") in (NAMING, ANSWER, "hint"):
        stage = {NAMING: NAMING, "hint": OVERALL}.get(fields["view"], stage)
        fields = fields | {"view": WHY}
    screen = _without_spoilers(screen_of(fields | {"policy": f"mystery{number}"}))
    if screen.settings.policy != f"mystery{number}":  # The command's --policy has replaced it.
        return screen
    return _show(stage, activity.enter(MYSTERY, Progress(number), screen, activity.fresh(screen)))


def _without_spoilers(state: State) -> State:
    screen = activity.dismiss(state)
    return viewing.choose_lens(WHY, screen) if _would_tell(screen) else screen


MYSTERY = Activity(
    "mystery",
    _content,
    _check,
    ("challenge", "hint"),
    _write,
    _read,
    link_opens="It opens this challenge, unsolved.",
    sections={"challenge": _list},
    press=_press,
)
