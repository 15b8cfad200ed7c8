"""Work for the world outside the game: opening files, saving pictures and copying links.

A task is a generator that the app runs between frames. It yields a notice to show, a new state, or
None to pause. Its ValueError is shown to the user.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from explain.report.names import distinct_labels, listing
from explain.tictactoe.agents import games_trained
from explain.tictactoe.policy_file import AgentFile

from . import COMMAND, link, link_agents
from .commands import Share
from .hosts.host import File, Host
from .lenses import players
from .screen.compose import slide
from .shell import command_line
from .solver import Solver
from .state import loading
from .state.agents import ROLES, Import, Role
from .state.model import AGENT, COMPARE, State

Task = Iterator[str | State | float | None]
LENS_AFTER_LOADING = {"policy": AGENT, "opponent": "", "rival": COMPARE}


def open_files(files: Sequence[File], role: Role, current: Callable[[], State]) -> Task:
    """Loads one file for a role, or two files to be compared. `current` gives the state."""
    if len(files) > 2:
        raise ValueError(f"Those are {len(files)} files. Load one, or two to compare them.")
    names = listing(distinct_labels([file.name for file in files]))
    yield f"Reading {names}…"
    sources = []
    for file in files:  # Each of these steps can be slow, so a frame may be drawn between them.
        contents = file.read()
        yield None
        sources.append(AgentFile(contents, file.name))
        yield None
    roles: list[Role] = [role] if len(files) == 1 else ["policy", "rival"]
    for file, source, each in zip(files, sources, roles, strict=True):
        lens = LENS_AFTER_LOADING[roles[-1]]
        yield loading.start_import(Import(source, file.number, each, lens), current().outside_tour)
    seat = current().player("policy").seat
    side = f" It plays {seat.upper()} only." if roles == ["policy"] and seat != "either" else ""
    yield "" if current().imports else f"Loaded {names}.{side}"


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
        host.copy(kind, link.write(state), f"{done} {link_agents.caveat(state)}".strip())
        home = state.outside_tour
        for name in link_agents.needing_files(home) if what == "link and files" else ():
            stem = players.full_label(name, home).removesuffix(".json")
            host.save(f"{stem}-shared.json", home.agent(name).to_json().encode())
    else:
        command = _command(state, options)
        host.copy("command", command, f"Copied a command that reopens this screen: {command}")


def _command(state: State, options: Sequence[str]) -> str:
    """A command that opens this screen. Unlike a link, it can name a file or a function."""
    home, named = state.outside_tour, []
    for role in ROLES:
        name, agent = home.name(role), home.loaded_on_screen.get(role)
        if agent and not agent.is_from_link:
            named.append(f"--{role}={agent.policy.name}")
            named += [f"--numbers={agent.policy.name}:{agent.numbers}"] if agent.numbers else []
            # With no fingerprint the link takes whatever the option gives, even a retrained file.
            home = replace(home, loaded={**home.loaded, name: agent._replace(fingerprint="")})
        elif games_trained(name) is not None and name not in link.SPELLINGS:
            named.append(f"--{role}={name}")
    state = replace(state, tour=state.tour._replace(saved=home)) if state.tour else home
    fragment = link.write(state) or f"v={link.VERSION}"
    return command_line([COMMAND, "--link", fragment, *named, *(options if named else ())])
