"""Every command, with its keys, its button and its line of help. This is the only such table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from explain.report import words

from ..state import choosing, playing, tour, viewing
from ..state.model import Action, State


@dataclass(frozen=True)
class Command:
    name: str
    keys: str
    """As they are written on screen, with spaces between."""
    label: str
    help: str
    action: Action
    value: Callable[[State], str] = lambda state: ""
    """The setting that the button shows. A command with one leaves the More sheet open."""
    active: Callable[[State], bool] = lambda state: False

    @property
    def key(self) -> str:
        return self.keys.partition(" ")[0]

    def __call__(self, state: State) -> State:
        """The action, after clearing away what the last one left on screen."""
        stays = self.name in ("more", "help", "close", "page") or (
            state.sheet == "more" and self.value(state)
        )
        page = state.page if self.name == "page" else 0
        notice = state.notice if self.name == "page" else ""
        sheet = state.sheet if stays else ""
        clean = replace(state, sheet=sheet, page=page, notice=notice, pointed=None)
        return tour.keep_on_track(clean, self.action(replace(clean, loading_as="policy")))


def unlisted(name: str, action: Action, label: str = "", key: str = "") -> Command:
    """A command for one cell, one move or one choice, which help covers with a line for all."""
    return Command(name, key, label, "", action)


def press_cell(cell: int) -> Command:
    return unlisted(f"cell {cell}", partial(playing.press_cell, cell))


def select_cell(cell: int) -> Command:
    return unlisted(f"select {cell}", partial(viewing.select, cell))


def method_label(method: str) -> str:
    return words.METHOD_NAMES[method].split()[-1]


def _confirm(state: State) -> State:
    if state.tour:
        return tour.start_at(state.tour.step + 1, state)
    return state if state.selected is None else playing.press_cell(state.selected, state)


def _lens(name: str, key: str, label: str, help: str) -> Command:
    action = partial(viewing.toggle_lens, name)
    return Command(name, key, label, help, action, active=lambda s: s.lens == name)


def _setting(name: str, key: str, label: str, help: str, value: Callable[[State], str]) -> Command:
    return Command(name, key, label, help, partial(choosing.next_setting, name), value)


# fmt: off
TABLE = (
    Command("turn", "Space", "Policy Turn", "Let the policy move", playing.computer_moves),
    Command("reset", "R", "Board Reset", "Start again", playing.reset),
    Command("back", "Left", "‹", "Step back, or undo a reset", playing.back),
    Command("forward", "Right", "›", "Step forward", playing.forward),
    Command("auto", "A", "Auto Reply", "Play against the policy", playing.toggle_auto,
            active=lambda s: s.auto),
    Command("select", "Tab", "Select a cell", "Select a cell (or long-press one)",
            partial(viewing.select_next, 1)),
    Command("next", "Enter", "Next", "Play the selected cell; next in the tour", _confirm),
    Command("policy", "P", "Policy", "Next policy", partial(choosing.next_player, "policy"),
            lambda s: words.label(s.settings.policy)),
    Command("method", "M", "Method", "Next method", choosing.next_method,
            lambda s: method_label(s.shown_method)),
    Command("global", "G", "Global", "SVERL-P for one move or the whole game",
            choosing.toggle_global, active=lambda s: s.shown_method == "sverl-global"),
    Command("opponent", "O", "Opponent", "Next opponent", partial(choosing.next_player, "opponent"),
            lambda s: words.label(s.settings.opponent)),
    _setting("hidden", "U", "Hidden cells", "How hidden cells are guessed",
             lambda s: words.HIDDEN_NAMES[s.settings.hidden]),
    _lens("blindfold", "B", "Blindfold", "Hide cells from the agent yourself"),
    Command("hide", "X", "Hide all", "Hide or show all nine cells", viewing.toggle_all_seen),
    _lens("pairs", "I", "Pairs", "Cells that work together"),
    _lens("moves", "D", "Every move", "Shapley: one cell's effect on every move"),
    _lens("overall", "V", "Overall", "This position, or the policy overall"),
    Command("less", "[", "Train less", "Q-learner: less training", partial(choosing.train, -1)),
    Command("train", "]", "Train more", "Q-learner: more training", partial(choosing.train, 1)),
    Command("mistake", "W", "Next mistake", "The policy's next worst mistake",
            playing.next_mistake, active=lambda s: s.reviewing),
    _setting("gamma", "Y", "Discount (gamma)", "Next discount", lambda s: f"{s.settings.gamma:g}"),
    _setting("loss", "L", "Score for a loss", "Next score for a loss",
             lambda s: f"{s.settings.loss:g}".replace("-", "−")),
    _setting("seat", "K", "Agent's seat", "The agent plays X, O or either",
             lambda s: s.settings.seat.capitalize()),
    Command("load", "F", "Load policy", "Load a policy file (or drop one here)",
            partial(choosing.ask_for_file, "policy")),
    Command("load opponent", "J", "Load opponent", "Load a policy file as the opponent",
            partial(choosing.ask_for_file, "opponent")),
    Command("save", "S", "Save picture", "Save a picture", partial(viewing.ask_for, "save")),
    Command("copy", "C", "Copy link", "Copy a link to this screen",
            partial(viewing.ask_for, "copy")),
    Command("tour", "T", "Tour", "Take the tour", tour.toggle, active=lambda s: bool(s.tour)),
    Command("help", "H ?", "Help", "This list", partial(viewing.toggle_sheet, "help")),
    Command("more", "E", "More", "More controls", partial(viewing.toggle_sheet, "more"),
            active=lambda s: s.sheet == "more"),
    Command("page", "N", "Next page", "Next page of a long text", viewing.turn_page),
    Command("close", "Esc", "Close", "Close a sheet or a mode", viewing.close),
)
# fmt: on
COMMANDS = {command.name: command for command in TABLE}
BY_KEY = {key.lower(): command for command in TABLE for key in command.keys.split()}
DIGITS_HELP = ("1–9", "Play a cell, in reading order")
