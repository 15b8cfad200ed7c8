"""Opens the files that the user has picked or dropped."""

from collections.abc import Callable, Sequence

from explain.report.names import distinct_labels, listing
from explain.tictactoe.policy_file import AgentFile

from ..hosts.host import File
from ..state import activity, loading
from ..state.agents import Import, Role
from ..state.model import AGENT, COMPARE, State
from . import Task

LENS_AFTER_LOADING = {"policy": AGENT, "opponent": "", "rival": COMPARE}


def open_files(files: Sequence[File], role: Role, current: Callable[[], State]) -> Task:
    """Loads one file for a role, or two files to be compared. `current` gives the state."""
    if len(files) > 2:
        raise ValueError(f"Those are {len(files)} files. Load one, or two to compare them.")
    names = listing(distinct_labels([file.name for file in files]))
    yield f"Reading {names}…"
    roles: list[Role] = [role] if len(files) == 1 else ["policy", "rival"]
    imports = []
    for file, each in zip(files, roles, strict=True):
        contents = file.read()
        yield None  # Each of these steps can be slow, so a frame may be drawn between them.
        source = AgentFile(contents, file.name)
        yield None
        new = Import(source, file.number, each, LENS_AFTER_LOADING[roles[-1]])
        state = activity.leave_all(current())
        imports.append(loading.as_awaited(new, state) if state.missing else new)
    yield activity.leave_all(current())
    for new in imports:
        yield loading.start_import(new, current())
    seat = current().player("policy").seat
    side = f" It plays {seat.upper()} only." if roles == ["policy"] and seat != "either" else ""
    yield "" if current().imports else f"Loaded {names}.{side}"
