"""Saves a picture, or copies a link or a command."""

from collections.abc import Sequence
from dataclasses import replace

from explain.tictactoe.agents import games_trained

from .. import COMMAND
from ..commands import Share
from ..hosts.host import Host
from ..lenses import players
from ..saved import agents, link
from ..screen.compose import slide
from ..shell import command_line
from ..solver import Solver
from ..state.agents import ROLES
from ..state.model import State
from . import Task


def share(request: Share, state: State, solver: Solver, host: Host, options: Sequence[str]) -> Task:
    """Does what a `Share` asks for. `options` are those that a copied command must repeat."""
    what, state = request.what, state.with_preview
    if what == "picture":
        host.save(f"{COMMAND}.png", (yield from slide(state, solver))[0])
    elif what == "game":
        host.download_one_file()
    elif host.is_page:
        done = "Embed code copied." if what == "embed" else "Link copied."
        kind = "embed" if what == "embed" else "link"
        host.copy(kind, link.write(state), f"{done} {link.note(state)}")
        home = link.screen_in(state)
        for name in agents.needing_files(home) if what == "link and files" else ():
            stem = players.full_label(name, home).removesuffix(".json")
            host.save(f"{stem}-shared.json", home.agent(name).to_json().encode())
    else:
        command = _command(state, options)
        host.copy("command", command, f"Copied a command that reopens this screen: {command}")


def _command(state: State, options: Sequence[str]) -> str:
    """A command that opens this screen. Unlike a link, it can name a file or a function."""
    home, named = link.screen_in(state), []
    for role in ROLES:
        name, agent = home.name(role), home.loaded_on_screen.get(role)
        if agent and not agent.is_from_link:
            named.append(f"--{role}={agent.policy.name}")
            named += [f"--numbers={agent.policy.name}:{agent.numbers}"] if agent.numbers else []
            # With no fingerprint the link takes whatever the option gives, even a retrained file.
            state = replace(state, loaded={**state.loaded, name: agent._replace(fingerprint="")})
        elif games_trained(name) is not None and name not in link.SPELLINGS:
            named.append(f"--{role}={name}")
    fragment = link.write(state) or f"v={link.VERSION}"
    return command_line([COMMAND, "--link", fragment, *named, *(options if named else ())])
