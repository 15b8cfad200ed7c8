"""The user's agents in a snapshot. The page keeps their files, and gives each one a number."""

from dataclasses import replace
from typing import Any

from explain.tictactoe.habits import MisfitError
from explain.tictactoe.policy_file import AgentFile

from ..hosts.host import File, Kept
from ..state import loading
from ..state.agents import Import
from ..state.model import State
from . import agents


def to_keep(state: State) -> list[int]:
    """The numbers of the files that the page must keep."""
    files = [*(agent.file for agent in state.loaded.values()), *state.imports]
    return [file.file_number for file in files if file and file.file_number is not None]


def as_json(state: State) -> dict[str, Any]:
    """The loaded agents, and the files that are being asked about."""
    loaded = {
        name: [agent.file and agent.file.file_number, agent.numbers, agents.write(name, state)]
        for name, agent in state.loaded.items()
    }
    return {"agents": loaded, "imports": [file[1:] for file in state.imports]}


def from_json(saved: dict[str, Any], kept: Kept, state: State) -> State:
    """Undoes `as_json`. An agent whose file the browser has lost comes back as from a link."""
    files = {file.number: file for file in kept.files}
    loaded = {}
    for name, (number, words, text) in saved["agents"].items():
        loaded[name] = agents.read(text)
        if number in files:
            file = Import(_parsed(files[number]), number, None, "")
            if found := loading.recognised(file, loaded[name]._replace(numbers=words)):
                loaded[name] = loading.imported_agent(found)
    imports = tuple(
        Import(_parsed(files[number]), number, *details)
        for number, *details in saved["imports"]
        if number in files
    )
    return replace(state, loaded=loaded, imports=imports)


def from_version_1(by_role: dict[Any, Any], kept: Kept, state: State) -> State:
    """Version 1 of the store kept a file for each role, but not all the answers that it needs."""
    files = {file.number: file for file in kept.files}
    for role, (number, words) in by_role.items():
        if number in files:
            name = state.name(role) if state.name(role) in state.loaded else ""
            file = Import(_parsed(files[number]), number, None, "", words, replaces=name)
            try:
                state = loading.start_import(file, state)
            except MisfitError:
                state = loading.start_import(file._replace(numbers=None), state)
    return state


def _parsed(file: File) -> AgentFile:
    return AgentFile(file.read(), file.name)
