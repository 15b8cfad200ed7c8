"""The dialog that asks how the agent in a file plays."""

from functools import partial

from explain.report.names import full_label
from explain.report.verdicts import YARDSTICKS

from ..commands import COMMANDS, Control
from ..lenses import agent
from ..picture.blocks import Block, Choices, Heading, Note
from ..solver import Pausable, Solver
from ..state import loading
from ..state.model import State
from .dialogs import DialogContent


def ask(state: State, solver: Solver) -> Pausable[DialogContent]:
    """Asks how the first of the waiting files plays, and shows its record under those answers."""
    file, *waiting = state.imports
    form = file.source.form(file.numbers)
    more = f" ({len(waiting)} more to come)" if waiting else ""
    name = Heading(full_label(form.policy.name) + more)
    blocks: list[Block] = [Note("Answer from the code that saved this file.")]
    for question, chosen in zip(form.questions, form.chosen, strict=True):
        others = [word for word in form.chosen if word != chosen]
        answers = [
            Control(
                f"answer {word}",
                meaning,
                partial(loading.answer, ",".join([word, *others])),
                lit=word == chosen,
            )
            for word, meaning in question.answers.items()
        ]
        blocks.append(Choices(question.text, "", answers))
    rows = yield from agent.records(form.policy, form.policy.seat, YARDSTICKS, state, solver)
    accept = Control("open file", "Open", partial(loading.accept, file), lit=True)
    cancel = COMMANDS["close"]._replace(label="Cancel")
    return DialogContent(
        "How it plays", blocks, [name, agent.record_table("Against", rows)], [cancel, accept]
    )
