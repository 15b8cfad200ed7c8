"""What opens over the panel: the menu, settings, sharing, help and the challenges."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from explain import CELL_NAMES

from ..commands import COMMANDS, Control, PickFile, Reference, Share, key_table, offered, open_lens
from ..hosts.host import Host
from ..lenses import SETTING_TITLES, players, setting_label
from ..picture.blocks import Block, Buttons, Choices, Heading, KeyHelp, Note, Paragraph
from ..saved import agents, link
from ..state import choosing, playing, viewing
from ..state.model import FOR_PLAY, PAPER, Preset, State
from ..state.records import Dialog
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
    makers: dict[Dialog, Callable[[], list[Block]]] = {
        "menu": partial(_menu, state),
        "settings": partial(_settings, state),
        "share": partial(_share, state, host),
        "help": partial(_help, state, host),
        "challenge": partial(_sections, state),
    }
    return (
        DialogContent(state.dialog.capitalize(), makers[state.dialog]()) if state.dialog else None
    )


def _sections(state: State) -> list[Block]:
    """What the activities add to the open dialog."""
    sections = (each.sections.get(state.dialog) for each in state.activities.values())
    return [block for section in sections if section for block in section(state)]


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
        Buttons([*offered("menu", state), COMMANDS["help"]]),
    ]


def _settings(state: State) -> list[Block]:
    def pick(name: str, label: str, action: Any, value: object, current: object) -> Control:
        """A control that calls `action` with `value`. It is lit if that is the current value."""
        return Control(
            f"{name} {value}".lower(), label, partial(action, value), lit=value == current
        )

    presets = [
        Control(name, label, partial(choosing.choose_preset, preset), lit=_is_set(preset, state))
        for name, label, preset in (
            ("usual", "For play", FOR_PLAY),
            ("paper", "The paper's", PAPER),
        )
    ]
    sides = [
        pick("side", side, playing.choose_side, side, state.match.side)._replace(
            enabled=state.player("policy").seat != side.lower()
        )
        for side in "XO"
    ]
    shortcuts = [
        pick("shortcuts", label, viewing.allow_shortcuts, on, state.shortcuts)
        for label, on in (("On", True), ("Off", False))
    ]
    load = Control("load opponent", "Load…", PickFile("opponent"))
    opponents = [*players.choices("opponent", state), load]
    rest = []
    for name, values in choosing.CHOICES.items():
        current, action = vars(state.settings)[name], partial(choosing.choose, name)
        values = list(dict.fromkeys([*values, current]))
        options = [pick(name, setting_label(value), action, value, current) for value in values]
        key = COMMANDS[name].key if name in COMMANDS else ""
        rest.append(Choices(SETTING_TITLES[name], MEANINGS[name], options, key))
    return [
        Choices(
            "Setting", "The paper expects a perfect opponent, and uses local SVERL-P.", presets
        ),
        Choices("You play", "X moves first. Taking the other side starts a new game.", sides),
        *_sections(state),
        Choices(
            "Opponent",
            "Whom the agent expects to face. Casual plays half its moves at random.",
            [control._replace(note="") for control in opponents],
            COMMANDS["opponent"].key,
        ),
        players.training("opponent", state),
        *rest,
        Choices("Shortcuts", "Commands by a single letter, digit or space.", shortcuts),
    ]


def _is_set(preset: Preset, state: State) -> bool:
    """Whether choosing a preset would change nothing."""
    chosen = choosing.choose_preset(preset, state)
    return (chosen.settings, chosen.chosen_method) == (state.settings, state.chosen_method)


def _share(state: State, host: Host) -> list[Block]:
    """A button for each way of sharing that the host has, with a note under each."""
    offers = [(COMMANDS["copy"]._replace(label="Copy command"), link.opens(state))]
    if host.is_page:
        copy = COMMANDS["copy"]
        if agents.needing_files(link.screen_in(state)):
            copy = copy._replace(label="Copy link and save file", intent=Share("link and files"))
        offers = [(copy, link.note(state))]
    picture = "1920 × 1080, with the settings written on it."
    if state.played is not None:
        picture += (
            f" It shows the explained position, before {CELL_NAMES[state.played]} was played."
        )
    offers.append((COMMANDS["save"], picture))
    if host.can_embed:
        embed = Control("embed", "Copy embed code", Share("embed"))
        offers.append((embed, "HTML that puts this screen in a course page."))
    if host.offers_one_file:
        download = Control("one file", "Download the game", Share("game"))
        offers.append((download, "One file that opens in a browser, with no network."))
    return [block for button, note in offers for block in (Buttons([button]), Note(note))]


def _help(state: State, host: Host) -> list[Block]:
    hold = "Hold" if state.touch else "Right-click"
    keys = [KeyHelp(*key) for key in key_table(state)]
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
        Paragraph(
            "In the list of moves, blunders are marked: ?? is a losing move, and ? a missed win."
        ),
        Buttons(offered("help", state)),
        Buttons([Control(name, f"The {name}", Reference(name)) for name in host.references]),
        *([] if state.touch else [Heading("Keys"), *keys]),
    ]
