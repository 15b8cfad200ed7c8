"""A user's agent as a value in a link: its moves if they fit, and otherwise what tells its file."""

import re

from explain.report.names import listing
from explain.tictactoe.packing import unpack

from ..lenses.players import full_label
from ..state.agents import LoadedAgent, missing_agent
from ..state.loading import loaded_agent
from ..state.model import State

ROOM = 3600
"""How many of a link's characters its agents may take up."""


def with_moves(state: State) -> list[str]:
    """The names of the user's agents on screen whose moves a link holds.

    Belief needs an agent's own estimates too. No link holds those, so it waits for the file.
    """
    chosen: list[str] = []
    for name in dict.fromkeys(map(state.name, state.loaded_on_screen)):
        agent, texts = state.loaded[name], [write(each, state) for each in (*chosen, name)]
        needs_file = state.method.needs_estimate and agent.policy.estimates is not None
        if agent.packed and not needs_file and len("".join(texts)) <= ROOM:
            chosen.append(name)
    return chosen


def needing_files(state: State) -> list[str]:
    """The names of the user's agents on screen whose files must be sent along with a link."""
    names, inside = dict.fromkeys(map(state.name, state.loaded_on_screen)), with_moves(state)
    return [name for name in names if name not in inside and not state.loaded[name].is_missing]


def link_note(state: State) -> str:
    """Says what a link to this screen does with the user's agents. It is "" if there are none."""
    inside, sentences = with_moves(state), []
    if left := [full_label(name, state) for name in needing_files(state)]:
        sentences.append(f"It needs {listing(left)}: send the file from Share along with it.")
    if inside:
        sentences.append(f"It holds {listing([full_label(name, state) for name in inside])}.")
    if any(state.agent(name).estimates is not None for name in inside):
        sentences.append("The agent's own estimates stay behind, so the link has no Belief.")
    return " ".join(sentences)


def write(name: str, state: State, has_room: bool = True) -> str:
    """A loaded agent as letters, digits and dashes. The last word shows that nothing is cut off."""
    agent = state.loaded[name]
    about = "\n".join([agent.fingerprint, agent.numbers or "", full_label(name, state)])
    moves = agent.packed if agent.packed and has_room else ""
    return f"{about.encode().hex()}-{moves}-end"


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
        agent = loaded_agent(unpack(parts[2], name))
        return agent._replace(numbers=numbers or None, is_from_link=True)
    return missing_agent(name, fingerprint, numbers or None)
