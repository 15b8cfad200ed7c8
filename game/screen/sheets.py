"""What opens over the panel: the menu, settings, sharing, help, and a question about a file."""

import re
from functools import partial
from typing import Any

from explain import as_policy
from explain.report import words
from explain.report.figures import percent
from explain.tictactoe.agents import KINDS, meaning_of

from ..commands import COMMANDS, OTHER_KEYS, TABLE
from ..intents import Control, Share
from ..lenses import players
from ..picture.blocks import Block, Buttons, Choices, Heading, Note, Passage, Term
from ..solver import Solver, Steps
from ..state import choosing, playing, viewing
from ..state.model import OPENING, PAPER, Own, Question, State
from . import controls

MEANINGS = {
    "hidden": "What the agent takes a hidden cell to be: as in its own games, or anything alike.",
    "gamma": "What a result is worth for each turn that it is delayed (gamma).",
    "loss": "A win scores +1 and a draw 0.",
    "seat": "The sides that the agent ever plays, and so the games that it goes by.",
}


def title(state: State) -> str:
    return "How does it play?" if state.question else state.sheet.capitalize()


def blocks(state: State, solver: Solver, on_page: bool) -> Steps[list[Block]]:
    if state.question:
        return (yield from _question(state.question, solver))
    if state.sheet == "share":
        return _share(state, on_page)
    return {"": lambda _: [], "menu": _menu, "settings": _settings, "help": _help}[state.sheet](
        state
    )


def _menu(state: State) -> list[Block]:
    method = state.method
    return [
        Choices("", "Play against the agent, or move for both sides.", controls.modes(state)),
        Buttons([COMMANDS["turn"]]),
        Choices("", f"{method.family} explains {method.about}.", controls.variants(state)),
        Buttons([COMMANDS[name] for name in ("settings", "share")]),
        Buttons([COMMANDS[name] for name in ("tour", "help")]),
    ]


def _settings(state: State) -> list[Block]:
    def pick(name: str, label: str, action: Any, value: object, current: object) -> Control:
        return Control(
            f"{name} {value}".lower(), label, partial(action, value), lit=value == current
        )

    presets = [
        Control(name, label, partial(choosing.choose_preset, preset), lit=_is_set(preset, state))
        for name, label, preset in (("usual", "For play", OPENING), ("paper", "The paper's", PAPER))
    ]
    sides = [pick("side", side, playing.choose_side, side, state.you) for side in "XO"]
    guesses = [
        pick("guess", label, viewing.choose_guessing, on, state.guessing)
        for label, on in (("Show at once", False), ("Guess first", True))
    ]
    opponents = [*players.choices("opponent", state), COMMANDS["load opponent"]]
    rest = []
    for name, values in choosing.CHOICES.items():
        current, action = vars(state.settings)[name], partial(choosing.choose, name)
        options = [
            pick(name, _label(v), action, v, current) for v in dict.fromkeys([*values, current])
        ]
        rest.append(Choices(COMMANDS[name].label, MEANINGS[name], options, COMMANDS[name].key))
    return [
        Choices(
            "Setting", "The paper expects a perfect opponent, and uses local SVERL-P.", presets
        ),
        Choices("You play", "Your side in Play. X moves first.", sides),
        Choices("Colours", "For a class: guess the cell that matters most, then see.", guesses),
        Choices(
            "Opponent",
            "Whom the agent expects to face. Casual plays half its moves at random.",
            [control._replace(note="") for control in opponents],
            COMMANDS["opponent"].key,
        ),
        players.training("opponent", state),
        *rest,
    ]


def _is_set(preset: State, state: State) -> bool:
    chosen = choosing.choose_preset(preset, state)
    return (chosen.settings, chosen.chosen_method) == (state.settings, state.chosen_method)


def _label(value: str | float) -> str:
    if isinstance(value, str):
        return words.HIDDEN_NAMES.get(value, value).capitalize()
    return f"{value:g}".replace("-", "−")


def _share(state: State, on_page: bool) -> list[Block]:
    picture = [Buttons([COMMANDS["save"]]), Note("1920 × 1080, with the settings written on it.")]
    if not on_page:
        command = COMMANDS["copy"]._replace(label="Copy command")
        return [Buttons([command]), Note("It reopens this screen."), *picture]
    own = " Your own file does not travel with it." if state.own_roles else ""
    return [
        Buttons([COMMANDS["copy"]]),
        Note(f"It opens this screen.{own}"),
        *picture,
        Buttons([Control("embed", "Copy embed code", Share.EMBED)]),
        Note("HTML that puts this screen in a course page."),
    ]


def _help(state: State) -> list[Block]:
    hold = "Hold" if state.touch else "Right-click"
    keys = [OTHER_KEYS[0], *((c.keys.replace(" ", " or "), c.help) for c in TABLE if c.keys)]
    return [
        Passage(
            "You play, the agent answers, and the colours show which cells it needed to see. "
            "Seeing a teal cell helps it. Seeing a striped pink one misleads it."
        ),
        Passage(
            "Each number is a Shapley value: that cell's fair share of the difference between "
            "playing blind and seeing the whole board. It is not how good a move there would be."
        ),
        Passage(
            "Shapley shares out the chance of a move, SVERL-P the score, and Value the outlook. "
            f"{hold} a cell to select it without playing."
        ),
        Buttons([COMMANDS["tour"]._replace(name="take tour", label="Take the tour")]),
        *([] if state.touch else [Heading("Keys"), *(Term(*k) for k in (*keys, *OTHER_KEYS[1:]))]),
    ]


def _question(question: Question, solver: Solver) -> Steps[list[Block]]:
    name = words.label(question.readings[0].policy.name)
    parts: list[Block] = [Passage(f"The numbers in {name} can be read in more than one way.")]
    kinds = {meaning_of(own.numbers).kind for own in question.readings}
    for own in question.readings:
        records = []
        for opponent in "random", "minimax":
            win, _, loss = yield from solver.outcomes(
                own.policy, as_policy(opponent), own.policy.seat
            )
            records.append(
                f"wins {percent(win)} and loses {percent(loss)} against {words.label(opponent)}"
            )
        kind, *more = (own.numbers or "").split(",")
        label = ", ".join([KINDS[kind]] * (len(kinds) > 1) + more)
        label = re.sub(r"\b[xo]-", lambda found: f"{found[0][0].upper()} ", label)
        action = partial(_answer, question, own)
        parts.append(
            Buttons([Control(f"numbers {own.numbers}", label[0].upper() + label[1:], action)])
        )
        parts.append(Note(f"{meaning_of(own.numbers).in_words()}. It {', and '.join(records)}."))
    return parts


def _answer(question: Question, own: Own, state: State) -> State:
    return choosing.introduce(question.role, own, viewing.toggle_sheet("", state))
