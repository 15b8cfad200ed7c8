"""The user's agents in a snapshot. The page keeps their files, and the snapshot their numbers."""

from dataclasses import replace
from typing import Any

from explain.tictactoe.policy_file import AgentFile

from ..hosts.host import File, Kept
from ..state import loading
from ..state.agents import Import
from ..state.model import State
from . import agents


def numbers(state: State) -> list[int]:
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
    loaded = {
        name: loading.imported_agent(Import(_parsed(files[number]), number, "policy", "", words))
        if number in files
        else agents.read(text)
        for name, (number, words, text) in saved["agents"].items()
    }
    imports = tuple(
        Import(_parsed(files[number]), number, *details)
        for number, *details in saved["imports"]
        if number in files
    )
    return replace(state, loaded=loaded, imports=imports)


def from_version_1(by_role: dict[Any, Any], kept: Kept, state: State) -> State:
    """Version 1 of the store kept a file for each role."""
    files = {file.number: file for file in kept.files}
    for role, (number, words) in by_role.items():
        if number in files:
            source, name = _parsed(files[number]), state.name(role)
            file = Import(source, number, role, "", source.released_numbers(words))
            adopted = loading.adopt(role, loading.imported_agent(file), state, name)
            state = adopted if name in state.loaded else replace(state, loaded=adopted.loaded)
    return state


def _parsed(file: File) -> AgentFile:
    return AgentFile(file.read(), file.name)
