"""The controls that are not part of a story: modes, methods, tabs, moves and the tour's own."""

from functools import partial

from explain import CELL_NAMES
from explain.tictactoe.rules import to_move

from .. import tour
from ..commands import COMMANDS
from ..intents import Control
from ..lenses import TABS, teller_for
from ..state import choosing, playing, viewing
from ..state.model import Lens, State


def modes(state: State) -> list[Control]:
    return [
        Control(
            label.lower(), label, partial(playing.choose_mode, on), lit=on == state.match.playing
        )
        for label, on in (("Play", True), ("Analyse", False))
    ]


def families(state: State) -> list[Control]:
    return [
        Control(
            f"method {family.lower()}",
            family,
            partial(choosing.choose_family, family),
            note=methods[0].about,
            lit=family == state.method.family,
        )
        for family, methods in choosing.families().items()
    ]


def variants(state: State) -> list[Control]:
    """Of the method on screen. One with a game for each move can also be turned round."""
    turned = state.lens is Lens.MOVES
    controls = [
        Control(
            f"variant {method.name}",
            method.variant,
            partial(choosing.choose_method, method),
            lit=method is state.method and not turned,
            enabled=state.supports(method),
        )
        for method in choosing.families()[state.method.family]
    ]
    every = COMMANDS["moves"]._replace(intent=partial(viewing.choose_lens, Lens.MOVES), lit=turned)
    return [*controls, every] if state.method.per_move else controls


def tabs(state: State) -> list[Control]:
    current = teller_for(state).tab
    return [
        Control(label.lower(), label, partial(viewing.choose_lens, lens), lit=lens is current)
        for lens, label in TABS.items()
    ]


def steps(state: State) -> tuple[Control, Control]:
    """Back and forward."""
    history = state.history
    back = COMMANDS["back"]._replace(enabled=bool(history.at))
    return back, COMMANDS["forward"]._replace(enabled=not history.is_latest)


def moves(state: State) -> list[Control]:
    history = state.history
    played = zip(history.boards, history.moves, strict=False)
    labels = ["start", *(f"{to_move(board)} {CELL_NAMES[cell]}" for board, cell in played)]
    return [
        Control(f"move {at}", label, partial(playing.go_to, at), lit=at == history.at)
        for at, label in enumerate(labels)
    ]


def tour_steps(step: int) -> list[Control]:
    onward = "Next" if step + 1 < len(tour.STEPS) else "Finish"
    return [
        Control("leave", "Leave", tour.toggle),
        Control("previous", "Back", partial(tour.start_at, step - 1), enabled=step > 0),
        Control("next", onward, partial(tour.start_at, step + 1), lit=True),
    ]
