"""What input can ask for, and every command that has a key or stands on several screens."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from . import turns
from .solver import Pausable, Solver
from .state import activity, choosing, playing, undo, viewing
from .state.agents import Role
from .state.model import Action, State
from .state.records import Dialog, Place


class SolverAction(NamedTuple):
    """An action that needs the agent's numbers. Its ValueError is shown to the user."""

    action: Callable[[Solver, State], Pausable[State]]


class PickFile(NamedTuple):
    """Asks the user for an agent's file, to give it this role."""

    role: Role


class Share(NamedTuple):
    """Asks for something to be copied or saved."""

    what: Literal["link", "link and files", "embed", "picture", "game"]


class Reference(NamedTuple):
    """Asks for one of the host's references, such as the paper, to be opened."""

    name: str


class Problem(str):
    """A notice that says why something could not be done. It looks different from other notices."""


Intent = Action | SolverAction | PickFile | Share | Reference


class Control(NamedTuple):
    """A button, a key or both."""

    name: str
    label: str
    intent: Intent
    keys: str = ""
    """As they are written on screen, with spaces between."""
    help: str = ""
    note: str = ""
    """Quieter words beside the label."""
    lit: bool = False
    """Whether it is the choice that is in force, the open tab, or the button that Enter presses."""
    enabled: bool = True
    stars: int | None = None
    """How many of three stars are drawn under the label."""
    role: Literal["button", "choice", "tab"] = "button"
    spoken: str = ""
    """What a screen reader calls it, if its label and its note would not be enough."""

    @property
    def key(self) -> str:
        """The first of its keys, or "" if it has none."""
        return self.keys.partition(" ")[0]


def open_lens(name: str, label: str) -> Control:
    """A button that opens a lens."""
    return Control(name, label, partial(viewing.choose_lens, name))


def cell_intent(way: Literal["tap", "digit"], state: State, cell: int) -> Intent:
    """What a tap on a cell, or its digit key, does in this state. Only a move needs the solver."""
    if action := state.underway and state.underway.activity.press(cell, state):
        return action
    needs_a_move = state.lens.has_position and state.explained is None
    if needs_a_move or way in state.lens.played_by:
        return SolverAction(partial(turns.user_move, cell))
    return partial(state.lens.press or viewing.select, cell)


def offered(place: Place, state: State) -> list[Control]:
    """The controls that activities offer in one place."""
    return [each.offers[place] for each in state.activities.values() if place in each.offers]


def with_keys(state: State) -> list[Control]:
    """Every command that has a key. A lens's key opens it, and closes it again."""
    lenses = [
        Control(name, lens.label, partial(viewing.toggle_lens, name), lens.key, lens.help)
        for name, lens in state.lenses.items()
    ]
    offers = [offer for each in state.activities.values() for offer in each.offers.values()]
    return [command for command in (*COMMANDS.values(), *lenses, *offers) if command.keys]


def key_table(state: State) -> list[tuple[str, str]]:
    """Every key with what it does. Help and the manual both show this."""
    commands = [(each.keys.replace(" ", " or "), each.help) for each in with_keys(state)]
    return [OTHER_KEYS[0], *commands, *OTHER_KEYS[1:]]


def _dialog(dialog: Dialog, keys: str = "", help: str = "") -> Control:
    return Control(dialog, dialog.capitalize(), partial(viewing.toggle_dialog, dialog), keys, help)


def _reset(state: State) -> State:
    own = state.underway and state.underway.activity.reset
    return (own or playing.reset)(state)


# fmt: off
COMMANDS = {command.name: command for command in (
    Control("turn", "Policy Turn", SolverAction(turns.policy_turn), "Space",
            "The policy makes the next move"),
    Control("reset", "Board Reset", _reset, "R", "Start again"),
    Control("undo", "Undo", undo.undo, "Ctrl+Z", "Bring back the game before this one"),
    Control("back", "‹", partial(playing.step, -1), "Left", "Step back", spoken="Step back"),
    Control("forward", "›", partial(playing.step, 1), "Right", "Step forward",
            spoken="Step forward"),
    Control("mode", "Mode", playing.toggle_mode, "A", "Play or Analyse"),
    Control("policy", "Policy", partial(choosing.next_player, "policy"), "P", "Next policy"),
    Control("method", "Method", choosing.next_family, "M", "Next method"),
    Control("global", "Global", choosing.toggle_global, "G", "Local or global SVERL-P"),
    Control("hide", "Hide all", viewing.toggle_all_seen, "X", "Hide or show all nine cells"),
    Control("show", "Show all", partial(viewing.hide_only, ())),
    Control("less", "Train less", partial(choosing.train, -1), "[", "Q-learner: less training"),
    Control("train", "Train more", partial(choosing.train, 1), "]", "Q-learner: more training"),
    Control("opponent", "Opponent", partial(choosing.next_player, "opponent"), "O",
            "Next opponent"),
    Control("hidden", "Hidden cells", partial(choosing.next_choice, "hidden"), "U",
            "How hidden cells are guessed"),
    Control("load", "Load your agent", PickFile("policy"), "F", "Load your agent's file"),
    Control("save", "Save picture", Share("picture"), "S", "Save a picture"),
    Control("copy", "Copy link", Share("link"), "C", "Copy a link to this screen"),
    _dialog("settings", "E", "Settings"),
    _dialog("help", "H ?", "Help"),
    Control("close", "Close", viewing.close, "Esc", "Close a dialog, an activity or a tab"),
    Control("leave", "Leave", activity.leave),
    _dialog("challenge"),
    _dialog("share"),
    _dialog("menu"),
)}
# fmt: on
OTHER_KEYS = (
    ("1 to 9", "Play a cell: the top row of digits in reading order, the keypad by its shape"),
    ("Ctrl+V", "Open a link that you have copied"),
    ("Tab", "Select the next cell, and then each control"),
    ("Shift+Tab", "The same, backwards"),
    ("Enter", "Press what Tab has reached, or else the lit button"),
    ("Up or Down", "Scroll a line"),
    ("Page Up or Page Down", "Scroll a page"),
)
"""The keys whose meaning depends on what is on screen. `input.keyboard` handles them."""
