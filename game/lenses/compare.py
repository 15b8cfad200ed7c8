"""Compare: two agents on one position, with one background and one colour scale."""

import numpy as np

from explain.report import words
from explain.report.colours import scale_of
from explain.report.figures import percent, settled

from .. import commands
from ..intents import Control, PickFile
from ..picture.blocks import Buttons, Choices, Note, Passage, Table, Title
from ..solver import Solver, Steps
from ..state.model import Role, State
from . import agent, commentary, overall, players, story
from .story import Decision, Story

SIDES: tuple[Role, Role] = "policy", "rival"


def tell(state: State, solver: Solver) -> Steps[Story]:
    both = yield from solver.comparison(state)
    first = yield from story.decide_by(both.first, state, state.selected)
    second = yield from story.decide_by(both.second, state, first.result.move)
    decisions = first, second
    names = words.labels(both.first.policy.name, both.second.policy.name)
    scale = scale_of(np.append(first.result.values, second.result.values))
    digits = min(3, *(words.decimals(each.result) for each in decisions))
    bare = story.tagged(story.faced_board(first), {first.result.move: "move"})
    boards = [
        story.with_chances(story.numbered(bare, each.result.values, digits, scale), each.chances)
        for each in decisions
    ]
    records = [each.explainer.outcomes() for each in decisions]
    yield None
    count = len(both.disagreements())
    differ = not np.allclose(first.chances, second.chances)
    walk = Control("differences", "Where they differ most", commands.walk("differences", 1))
    rivals = [*players.choices("rival", state), Control("load rival", "Load…", PickFile("rival"))]
    is_walking = state.walk is not None and state.walk.kind == "differences"
    blocks = [
        Title("Here they play differently" if differ else "Here they play alike"),
        *(Passage(_habit(name, each)) for name, each in zip(names, decisions, strict=True)),
        Buttons([walk] if count and not is_walking else []),
        Table(
            [
                (f"Against {words.label(both.first.opponent.name)}", "wins", "draws", "loses"),
                *map(agent.record_row, ("Left", "Right"), records),
            ]
        ),
        Note(f"They differ in {count:,} of the positions that they meet."),
        Choices("Compare with", "The agent on the right.", rivals),
        players.training("rival", state),
        Note("The boards share one colour scale. Figures are rounded."),
        Note(f"{words.question(first.result)} {words.units(first.result)}"),
        *map(Note, dict.fromkeys([*both.first.caveats, *both.second.caveats])),
        Buttons([] if is_walking else [overall.DONE]),
    ]
    for index, role in enumerate(SIDES):
        chosen = players.chosen(role, state)
        caption = f"{chosen.label}, {chosen.note.split()[0]}" if chosen.note else names[index]
        boards[index] = boards[index]._replace(caption=caption)
    hint = ["% is how often each plays there."]
    told = Story(boards, blocks, hint, story.legend(state), first.result.values)
    return told._replace(headline=story.faced_headline(state))


def _habit(name: str, decision: Decision) -> str:
    chances = settled(decision.chances)
    moves = np.flatnonzero(chances == chances.max()).tolist()
    choice = commentary.either(moves) if len(moves) <= 4 else f"any of {len(moves)} moves"
    cells = story.top_cells(decision.result)
    looks = f", and is swayed most by {story.cells_phrase(None, cells)}" if cells else ""
    often = percent(decision.chances.max()) + (" each" if len(moves) > 1 else "")
    return f"{name} plays {choice} ({often}){looks}."
