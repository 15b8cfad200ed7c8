"""The controls that are not part of a lens: modes, methods, tabs, arrows and the tour's own."""

from functools import partial

from .. import tour
from ..commands import COMMANDS, open_lens
from ..intents import Control
from ..state import choosing, playing
from ..state.lens import LENSES
from ..state.model import State


def modes(state: State) -> list[Control]:
    """Play and Analyse."""
    return [
        Control(
            label.lower(), label, partial(playing.choose_mode, on), lit=on == state.match.playing
        )
        for label, on in (("Play", True), ("Analyse", False))
    ]


def families(state: State) -> list[Control]:
    """A control for each family of methods."""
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
    """A control for each method in the family on screen, and for Shapley one for Every move."""
    every_move = open_lens("moves")._replace(lit=state.lens_name == "moves")
    controls = [
        Control(
            f"variant {method.name}",
            method.variant,
            partial(choosing.choose_method, method),
            lit=method is state.method and not every_move.lit,
            enabled=state.supports(method),
        )
        for method in choosing.families()[state.method.family]
    ]
    return [*controls, every_move] if state.method.per_move else controls


def tabs(state: State) -> list[Control]:
    """A control for each lens that has a tab of its own."""
    current = state.lens.under or state.lens.name
    return [
        open_lens(name)._replace(name=lens.label.lower(), lit=name == current)
        for name, lens in LENSES.items()
        if not lens.under
    ]


def arrows(state: State) -> tuple[Control, Control]:
    """The controls that step back and forward through the moves."""
    history = state.history
    back = COMMANDS["back"]._replace(enabled=bool(history.at))
    return back, COMMANDS["forward"]._replace(enabled=not history.is_latest)


def tour_buttons(step: int) -> list[Control]:
    """Leave, Back and Next, for a step of the tour."""
    onward = "Next" if step + 1 < len(tour.STEPS) else "Finish"
    return [
        Control("leave", "Leave", tour.toggle),
        Control("previous", "Back", partial(tour.start_at, step - 1), enabled=step > 0),
        Control("next", onward, partial(tour.start_at, step + 1), lit=True),
    ]
