"""The dialog that asks how the agent in a file plays, one question at a time.

No answer is chosen in advance, and the file cannot be opened until every question is answered.
"""

import re
from functools import partial

from explain.report.names import full_label
from explain.report.verdicts import YARDSTICKS
from explain.tictactoe.habits import NUMBER, QUESTIONS, Question

from ..commands import COMMANDS, Control
from ..lenses import agent
from ..picture.blocks import Block, Buttons, Heading, Note, Paragraph, Title
from ..solver import Pausable, Solver
from ..state import loading
from ..state.model import State
from .dialogs import DialogContent

TABLE_ALONE = (
    "We explain the table alone, with no exploration and no other rule that comes before it."
)
MAX_TYPED = 12


class Row(Buttons):
    """Buttons that stand close under the block above them."""

    gap = 0.2


def ask(state: State, solver: Solver) -> Pausable[DialogContent]:
    """The next question about the first of the waiting files or, after the last, its record."""
    file, *waiting = state.imports
    words = file.numbers.split(",") if file.numbers else []
    question = next(file.source.questions(file.numbers), None)
    more = f" ({len(waiting)} more to come)" if waiting else ""
    blocks: list[Block] = [Note(full_label(file.source.name) + more)]
    earlier = _answering("question before", "Back", words[:-1] if file.typed is None else words)
    cancel = COMMANDS["close"]._replace(label="Cancel")
    buttons = [earlier, cancel] if words or file.typed is not None else [cancel]
    if question is None:
        policy = file.source.policy(file.numbers)
        rows = yield from agent.records(policy, policy.seat, YARDSTICKS, state, solver)
        blocks += [agent.record_table("Against", rows), Note(TABLE_ALONE)]
        blocks.append(Heading("Press an answer to change it", gap=0.7))
        meanings = file.source.meanings(file.numbers)
        for index, word in enumerate(meanings):  # The later answers depend on it, so they go too.
            blocks.append(Row([_answering(f"change {word}", meanings[word], [*meanings][:index])]))
        buttons = [cancel, Control("open file", "Open", partial(loading.accept, file), lit=True)]
    elif file.typed is None:
        blocks += _answers(question, words)
    else:
        blocks += _keypad(file.typed, words)
    return DialogContent("How it plays", blocks, buttons=buttons)


def _answers(question: Question, words: list[str]) -> list[Block]:
    """A question, and a button for each answer with the line of code that it stands for."""
    controls = [
        _answering(f"answer {word}", meaning, [*words, word])._replace(note=question.code[word])
        for word, meaning in question.answers.items()
    ]
    if question.text == QUESTIONS.missing:
        controls.append(_answering("another number", "Another number…", words, typed=""))
    return [
        Heading(question.text, gap=0.3),
        Note("Pick the line that is most like your code.", gap=0.1),
        *(Row([control]) for control in controls),
        Note(TABLE_ALONE),
    ]


def _keypad(typed: str, words: list[str]) -> list[Block]:
    """Keys with which to type any number as the worth of a missing move."""
    results = {key: (typed + key)[:MAX_TYPED] for key in "1234567890."}
    results["-"] = typed[1:] if typed.startswith("-") else f"-{typed}"
    results["backspace"] = typed[:-1]
    labels = {"-": "+/−", "backspace": "Delete"}
    keys = [_answering(f"key {k}", labels.get(k, k), words, text) for k, text in results.items()]
    use = _answering("use number", "Use this number", [*words, f"missing={typed}"])
    is_number = bool(re.fullmatch(NUMBER, typed))
    return [
        Paragraph("A move left out is worth:"),
        Title(typed.replace("-", "−") or "…", gap=0.1),
        *(Row(keys[start : start + 5]) for start in (0, 5, 10)),
        Row([use._replace(enabled=is_number, lit=is_number)]),
    ]


def _answering(name: str, label: str, words: list[str], typed: str | None = None) -> Control:
    """A button that makes these words the answers so far."""
    return Control(name, label, partial(loading.answer, ",".join(words), typed=typed))
