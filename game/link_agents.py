"""A user's agent as a value in a link: its moves if they fit, and otherwise what tells its file."""

import re

from explain.report.names import full_label
from explain.tictactoe.packing import unpack

from .state.agents import LoadedAgent, missing_agent
from .state.loading import loaded_agent
from .state.model import State

ROOM = 3600
"""How many of a link's characters its agents may take up."""


def held(state: State) -> list[LoadedAgent]:
    """The user's agents on screen whose moves a link holds. It waits for the files of the rest."""
    chosen: list[LoadedAgent] = []
    for agent in state.loaded_on_screen.values():
        texts = [write(each) for each in (*chosen, agent)]
        if agent.packed and agent not in chosen and len("".join(texts)) <= ROOM:
            chosen.append(agent)
    return chosen


def not_held(state: State) -> list[LoadedAgent]:
    """The user's agents on screen whose files must be sent along with a link."""
    agents, inside = dict.fromkeys(state.loaded_on_screen.values()), held(state)
    return [agent for agent in agents if agent not in inside and not agent.is_missing]


def write(agent: LoadedAgent, with_moves: bool = True) -> str:
    """Letters, digits and dashes. The last word shows that the text has not been cut short."""
    about = "\n".join([agent.fingerprint, agent.numbers or "", full_label(agent.policy.name)])
    return f"{about.encode().hex()}-{(agent.packed or '') if with_moves else ''}-end"


def read(text: str) -> LoadedAgent:
    """The agent that `write` described, or a ValueError. Without moves, it waits for its file."""
    parts = re.fullmatch("((?:[0-9a-f]{2})+)-([a-z0-9]*)-end", text)
    about = parts and re.fullmatch(
        "([a-z0-9]{0,20})\n(.*)\n(.+)", bytes.fromhex(parts[1]).decode(errors="replace")
    )
    if not parts or not about:
        raise ValueError("Its agent has been cut short or changed. Ask for the whole link.")
    fingerprint, numbers, label = about.groups()
    name = f"./{label}"  # As a path, so that it cannot pass for a built-in policy.
    if parts[2]:
        return loaded_agent(unpack(parts[2], name))._replace(is_from_link=True)
    return missing_agent(name, fingerprint, numbers or None)
