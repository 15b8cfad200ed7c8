"""Every command that has a key, with its label and its line of help."""

from functools import partial

from . import acting, tour
from .intents import Ask, Control, Intent, PickFile, Share
from .state import choosing, playing, viewing
from .state.model import Lens, Sheet, WalkKind


def play(cell: int) -> Intent:
    return Ask(partial(acting.play, cell))


def select(cell: int) -> Intent:
    return partial(viewing.select, cell)


def walk(kind: WalkKind, step: int) -> Intent:
    return Ask(partial(acting.walk, kind, step))


def _lens(lens: Lens, label: str, key: str, help: str) -> Control:
    return Control(lens.value, label, partial(viewing.toggle_lens, lens), key, help)


def _sheet(sheet: Sheet, keys: str = "", help: str = "") -> Control:
    return Control(sheet, sheet.capitalize(), partial(viewing.toggle_sheet, sheet), keys, help)


def _setting(setting: str, label: str, key: str, help: str) -> Control:
    return Control(setting, label, partial(choosing.next_choice, setting), key, help)


# fmt: off
TABLE = (
    Control("turn", "Policy Turn", Ask(acting.policy_turn), "Space",
            "The policy makes the next move"),
    Control("reset", "Board Reset", playing.reset, "R", "Start again"),
    Control("undo", "Undo", playing.undo, "Ctrl+Z", "Bring back moves that were dropped"),
    Control("back", "‹", playing.back, "Left", "Step back"),
    Control("forward", "›", playing.forward, "Right", "Step forward"),
    Control("mode", "Mode", playing.toggle_mode, "A", "Play or Analyse"),
    Control("policy", "Policy", partial(choosing.next_player, "policy"), "P", "Next policy"),
    Control("method", "Method", choosing.next_family, "M", "Next method"),
    Control("global", "Global", choosing.toggle_global, "G", "Local or global SVERL-P"),
    _lens(Lens.MOVES, "Every move", "D", "Shapley for one move or every move"),
    _lens(Lens.BLINDFOLD, "Blindfold", "B", "Hide cells from the agent"),
    Control("hide", "Hide all", viewing.toggle_all_seen, "X", "Hide or show all nine cells"),
    _lens(Lens.PAIRS, "Pairs", "I", "Cells that work together"),
    _lens(Lens.OVERALL, "Overall", "V", "The policy overall"),
    Control("mistake", "Mistakes", walk("mistakes", 1), "W", "Its next mistake"),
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
    Control("save", "Save picture", Share.PICTURE, "S", "Save a picture"),
    Control("copy", "Copy link", Share.LINK, "C", "Copy a link to this screen"),
    Control("tour", "Tour", tour.toggle, "T", "Take the tour"),
    _sheet("settings", "E", "Settings"),
    _sheet("help", "H ?", "Help"),
    Control("close", "Close", viewing.close, "Esc", "Close a sheet, a tab or the tour"),
    _sheet("share"),
    _sheet("menu"),
)
# fmt: on
COMMANDS = {command.name: command for command in TABLE}
BY_KEY = {key.lower(): command for command in TABLE for key in command.keys.split()}
OTHER_KEYS = (
    ("1 to 9", "Play a cell: the top row of digits in reading order, the keypad by its shape"),
    ("Tab", "Select the next cell, and then each control"),
    ("Shift+Tab", "The same, backwards"),
    ("Enter", "Play the selected cell, or press the control"),
    ("Up, Down", "Scroll a line"),
    ("N", "Scroll a page"),
)
"""Those that depend on what is on screen. `input.keyboard` gives them their meaning."""
