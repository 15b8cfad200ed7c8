"""What opens over the panel: the menu, settings, sharing and help."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from .. import commands
from ..commands import COMMANDS, OTHER_KEYS, Control, Share, open_lens
from ..hosts.host import Host
from ..lenses import players, setting_label
from ..picture.blocks import Block, Buttons, Choices, Heading, KeyHelp, Note, Paragraph
from ..saved import agents
from ..state import choosing, playing, viewing
from ..state.model import OPENING, PAPER, State
from . import controls

MEANINGS = {
    "hidden": "What the agent takes a hidden cell to be: as in its own games, or anything alike.",
    "gamma": "What a result is worth for each turn that it is delayed (gamma).",
    "loss": "A win scores +1 and a draw 0.",
    "seat": "The sides that the agent ever plays, and so the games that it goes by.",
}


class DialogContent(NamedTuple):
    """What a dialog shows."""

    title: str
    blocks: Sequence[Block]
    pinned: Sequence[Block] = ()
    """These stay in sight while the other blocks scroll."""
    buttons: Sequence[Control] = (COMMANDS["close"],)
    """These stand beside the title."""


def open_dialog(state: State, host: Host) -> DialogContent | None:
    """The contents of the dialog that is open, if one is."""
    if state.dialog == "share":
        return DialogContent("Share", _share(state, host))
    if state.dialog:
        blocks = {"menu": _menu, "settings": _settings, "help": _help}[state.dialog](state)
        return DialogContent(state.dialog.capitalize(), blocks)
    return None


def _menu(state: State) -> list[Block]:
    """A phone's menu: the controls that a wide screen has in its left column."""
    method = state.method
    every_move = [] if method.per_move else [open_lens("moves", "Shapley for every move")]
    return [
        Choices("", "Play against the agent, or move for both sides.", controls.modes(state)),
        Buttons([COMMANDS["turn"]]),
        Choices("", f"{method.family} explains {method.about}.", controls.variants(state)),
        Buttons(every_move),
        Buttons([COMMANDS["challenge"]]),
        Buttons([COMMANDS[name] for name in ("settings", "share")]),
        Buttons([COMMANDS[name] for name in ("tour", "help")]),
    ]


def _settings(state: State) -> list[Block]:
    def pick(name: str, label: str, action: Any, value: object, current: object) -> Control:
        """A control that calls `action` with `value`. It is lit if that is the current value."""
        return Control(
            f"{name} {value}".lower(), label, partial(action, value), lit=value == current
        )

    presets = [
        Control(name, label, partial(choosing.choose_preset, preset), lit=_is_set(preset, state))
        for name, label, preset in (("usual", "For play", OPENING), ("paper", "The paper's", PAPER))
    ]
    sides = [
        pick("side", side, playing.choose_side, side, state.match.side)._replace(
            enabled=state.player("policy").seat != side.lower()
        )
        for side in "XO"
    ]
    guesses = [
        pick("guess", label, viewing.choose_guessing, on, state.guessing)
        for label, on in (("Show at once", False), ("Guess first", True))
    ]
    opponents = [*players.choices("opponent", state), COMMANDS["load opponent"]]
    rest = []
    for name, values in choosing.CHOICES.items():
        current, action = vars(state.settings)[name], partial(choosing.choose, name)
        values = list(dict.fromkeys([*values, current]))
        options = [pick(name, setting_label(value), action, value, current) for value in values]
        rest.append(Choices(COMMANDS[name].label, MEANINGS[name], options, COMMANDS[name].key))
    return [
        Choices(
            "Setting", "The paper expects a perfect opponent, and uses local SVERL-P.", presets
        ),
        Choices("You play", "X moves first. Taking the other side starts a new game.", sides),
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
    """Whether choosing a preset would change nothing."""
    chosen = choosing.choose_preset(preset, state)
    return (chosen.settings, chosen.chosen_method) == (state.settings, state.chosen_method)


def _share(state: State, host: Host) -> list[Block]:
    """A button for each way of sharing that the host has, with a note under each."""
    offers = [(COMMANDS["copy"]._replace(label="Copy command"), "It reopens this screen.")]
    if host.is_page:
        copy = COMMANDS["copy"]
        if agents.needing_files(state.outside_tour):
            copy = copy._replace(label="Copy link and save file", intent=Share("link and files"))
        offers = [(copy, agents.link_note(state))]
    offers.append((COMMANDS["save"], "1920 × 1080, with the settings written on it."))
    if host.can_embed:
        embed = Control("embed", "Copy embed code", Share("embed"))
        offers.append((embed, "HTML that puts this screen in a course page."))
    if host.offers_one_file:
        download = Control("one file", "Download the game", Share("game"))
        offers.append((download, "One file that opens in a browser, with no network."))
    return [block for button, note in offers for block in (Buttons([button]), Note(note))]


def _help(state: State) -> list[Block]:
    hold = "Hold" if state.touch else "Right-click"
    keys = [(each.keys.replace(" ", " or "), each.help) for each in commands.with_keys()]
    keys = [OTHER_KEYS[0], *keys, *OTHER_KEYS[1:]]
    return [
        Paragraph(
            "You play, the agent answers, and the colours show which cells it needed to see. "
            "Seeing a teal cell helps it. Seeing a striped pink one misleads it."
        ),
        Paragraph(
            "Each number is a Shapley value: that cell's fair share of the difference between "
            "playing blind and seeing the whole board. It is not how good a move there would be."
        ),
        Paragraph(
            "Shapley shares out the chance of one move or of every move, SVERL-P the score, and "
            f"Value the outlook. {hold} a cell to select it without playing."
        ),
        Paragraph("In the list of moves, ?? marks a blunder that loses, and ? a missed win."),
        Buttons([COMMANDS["tour"]._replace(name="take tour", label="Take the tour")]),
        *([] if state.touch else [Heading("Keys"), *(KeyHelp(*key) for key in keys)]),
    ]
