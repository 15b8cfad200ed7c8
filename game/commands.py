"""What input can ask for, and every command that has a key or stands on several screens."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from . import tour, turns, walks
from .solver import Pausable, Solver
from .state import challenge, choosing, playing, upkeep, viewing
from .state.agents import Role
from .state.model import LENSES, Action, Dialog, State, WalkKind


class SolverAction(NamedTuple):
    """An action that needs the agent's numbers. Its ValueError is shown to the user."""

    action: Callable[[Solver, State], Pausable[State]]


class PickFile(NamedTuple):
    """Asks the user for an agent's file, to give it this role."""

    role: Role


class Share(NamedTuple):
    """Asks for something to be copied or saved."""

    what: Literal["link", "link and files", "embed", "picture", "game"]


Intent = Action | SolverAction | PickFile | Share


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
    """Whether it is the choice that is in force."""
    enabled: bool = True

    @property
    def key(self) -> str:
        """The first of its keys, or "" if it has none."""
        return self.keys.partition(" ")[0]


def walk(kind: WalkKind, step: int) -> Intent:
    """The intent to go to the next (1) or the previous (−1) stop of a walk."""
    return SolverAction(partial(walks.go, kind, step))


def open_lens(name: str, label: str = "") -> Control:
    """A button that opens a lens. It has the lens's own label unless another is given."""
    return Control(name, label or LENSES[name].label, partial(viewing.choose_lens, name))


def with_keys() -> list[Control]:
    """Every command that has a key. A lens's key opens it, and closes it again."""
    lenses = [
        Control(name, lens.label, partial(viewing.toggle_lens, name), lens.key, lens.help)
        for name, lens in LENSES.items()
    ]
    return [command for command in (*COMMANDS.values(), *lenses) if command.keys]


def for_key(key: str) -> Control | None:
    """The command for a key's name in lower case, such as "p" or "ctrl+z"."""
    return next((each for each in with_keys() if key in each.keys.lower().split()), None)


def _dialog(dialog: Dialog, keys: str = "", help: str = "") -> Control:
    return Control(dialog, dialog.capitalize(), partial(viewing.toggle_dialog, dialog), keys, help)


def _setting(setting: str, label: str, key: str, help: str) -> Control:
    return Control(setting, label, partial(choosing.next_choice, setting), key, help)


# fmt: off
COMMANDS = {command.name: command for command in (
    Control("turn", "Policy Turn", SolverAction(turns.policy_turn), "Space",
            "The policy makes the next move"),
    Control("reset", "Board Reset", playing.reset, "R", "Start again"),
    Control("undo", "Undo", upkeep.undo, "Ctrl+Z", "Bring back the game before this one"),
    Control("back", "‹", partial(playing.step, -1), "Left", "Step back"),
    Control("forward", "›", partial(playing.step, 1), "Right", "Step forward"),
    Control("mode", "Mode", playing.toggle_mode, "A", "Play or Analyse"),
    Control("policy", "Policy", partial(choosing.next_player, "policy"), "P", "Next policy"),
    Control("method", "Method", choosing.next_family, "M", "Next method"),
    Control("global", "Global", choosing.toggle_global, "G", "Local or global SVERL-P"),
    Control("hide", "Hide all", viewing.toggle_all_seen, "X", "Hide or show all nine cells"),
    Control("show", "Show all", viewing.show_all),
    Control("mistake", "Mistakes", walk("mistakes", 1), "W", "The policy's next mistake"),
    Control("less", "Train less", partial(choosing.train, -1), "[", "Q-learner: less training"),
    Control("train", "Train more", partial(choosing.train, 1), "]", "Q-learner: more training"),
    Control("opponent", "Opponent", partial(choosing.next_player, "opponent"), "O",
            "Next opponent"),
    _setting("hidden", "Hidden cells", "U", "How hidden cells are guessed"),
    _setting("gamma", "Discount", "Y", "Next discount"),
    _setting("loss", "Score for a loss", "L", "Next score for a loss"),
    _setting("seat", "Agent's seat", "K", "Next seat"),
    Control("load", "Load your agent", PickFile("policy"), "F", "Load your agent's file"),
    Control("load opponent", "Load…", PickFile("opponent"), "J", "Load a file as the opponent"),
    Control("save", "Save picture", Share("picture"), "S", "Save a picture"),
    Control("copy", "Copy link", Share("link"), "C", "Copy a link to this screen"),
    Control("tour", "Tour", tour.toggle, "T", "Take the tour"),
    Control("challenge", "Challenge", challenge.start_next, note="find a blind spot"),
    _dialog("settings", "E", "Settings"),
    _dialog("help", "H ?", "Help"),
    Control("close", "Close", viewing.close, "Esc", "Close a dialog, a tab or the tour"),
    _dialog("share"),
    _dialog("menu"),
)}
# fmt: on
OTHER_KEYS = (
    ("1 to 9", "Play a cell: the top row of digits in reading order, the keypad by its shape"),
    ("Tab", "Select the next cell, and then each control"),
    ("Shift+Tab", "The same, backwards"),
    ("Enter", "Play the selected cell, or press the control"),
    ("Up, Down", "Scroll a line"),
    ("N", "Scroll a page"),
)
"""The keys whose meaning depends on what is on screen. `input.keyboard` handles them."""
