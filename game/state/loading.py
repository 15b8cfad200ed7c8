"""Actions that bring the user's own agents into the game."""

from contextlib import suppress
from dataclasses import replace

from explain import Policy
from explain.tictactoe.agents import BUILT_IN, games_trained
from explain.tictactoe.packing import fingerprint, pack
from explain.tictactoe.policy_file import FORMAT_1

from . import choosing, viewing
from .agents import OWN, ROLES, Import, LoadedAgent, Role
from .model import AGENT, State

MOST_AGENTS = 3


def loaded_agent(policy: Policy) -> LoadedAgent:
    """A file's policy, with the fingerprint and the packed moves that a link needs."""
    return LoadedAgent(policy, fingerprint(policy), pack(policy))


def imported_agent(file: Import) -> LoadedAgent:
    """The agent in a file, under its answers so far. Open questions raise `AmbiguousPolicy`."""
    return loaded_agent(file.source.policy(file.numbers))._replace(file=file, numbers=file.numbers)


def adopt(role: Role | None, agent: LoadedAgent, state: State, replaces: str = "") -> State:
    """Gives a role to one of the user's agents.

    With `replaces`, it takes over every role of that agent, and the screen stays as it is.
    """
    name = OWN + (agent.fingerprint or "agent")
    while name != replaces and _is_another_file(state.loaded.get(name, agent), agent):
        name += "x"  # Two files that play alike are still two agents, so each needs a name.
    if replaces in state.loaded and state.loaded[replaces].is_from_link:
        state = _renamed(replaces, name, state)
    # It is the newest of the agents, unless it takes the place of one and so has that one's age.
    names = [key for key in state.loaded if key != name or key == replaces]
    names.insert(names.index(replaces) if replaces in names else len(names), name)
    agents = {**state.loaded, name: agent}
    state = replace(state, loaded={key: agents[key] for key in names})
    for each in ROLES:
        if each == role or state.name(each) == replaces:
            state = choosing.choose_player(each, name, state)
    unused = [key for key in state.loaded if key not in map(state.name, ROLES)]
    dropped = {replaces} - {name} | set(unused[: max(len(state.loaded) - MOST_AGENTS, 0)])
    return replace(state, loaded={k: v for k, v in state.loaded.items() if k not in dropped})


def choose_policy(role: Role, policy: Policy, state: State, ask_function: bool = False) -> State:
    """Gives a role to any policy, in place of the agent that a link may be waiting for.

    A link can hold a function only once it has been asked about every position. That can be slow,
    so it is done only with `ask_function`.
    """
    if policy.name in BUILT_IN or games_trained(policy.name) is not None:
        return choosing.choose_player(role, policy.name, state)
    agent = (
        loaded_agent(policy) if ask_function or policy.listed is not None else LoadedAgent(policy)
    )
    waiting = state.loaded.get(state.name(role))
    return adopt(role, agent, state, state.name(role) if waiting and waiting.is_missing else "")


def start_import(file: Import, state: State) -> State:
    """Opens a file's agent or, if it is not clear how that plays, puts it in line for questions."""
    if any(file.source.questions(file.numbers)):
        return replace(state, imports=(*state.imports, file), dialog="")
    return accept(file, state)


def accept(file: Import, state: State) -> State:
    """Adopts a file's agent, and opens the lens that shows what its owner wants to know first.

    If the file was being asked about, it no longer is. Open questions raise `AmbiguousPolicy`.
    """
    before = state.settings.policy
    waiting = tuple(other for other in state.imports if other.source is not file.source)
    state = adopt(file.role, imported_agent(file), replace(state, imports=waiting), file.replaces)
    if file.lens == AGENT and before in state.loaded and before != state.settings.policy:
        state = choosing.choose_player("rival", before, state)  # Ready to be compared with.
    return viewing.choose_lens(file.lens or state.lens_name, state)


def ask_again(file: Import, state: State) -> State:
    """Opens the dialog about the policy's own file, with the answers that it was opened with."""
    file = file._replace(role="policy", lens="", replaces=state.settings.policy)
    return replace(state, imports=(*state.imports, file), dialog="")


def answer(numbers: str, state: State, typed: str | None = None) -> State:
    """Changes the answers for the file being asked about. Impossible ones are a ValueError."""
    first, *waiting = state.imports
    next(first.source.questions(numbers), None)
    scroll = 0.0 if None in (first.typed, typed) else state.scroll  # The keypad stays where it is.
    first = first._replace(numbers=numbers or None, typed=typed)
    return replace(state, imports=(first, *waiting), scroll=scroll)


def recognised(file: Import, wanted: LoadedAgent) -> Import | None:
    """The file with the answers that make it the agent of a link, or None if we find none.

    Earlier releases asked nothing about a file in format 1, so their links have no answers for it.
    """
    guesses = map(file.source.completed, (wanted.numbers or FORMAT_1, None))
    for numbers in [wanted.numbers, *guesses] if any(file.source.questions()) else [None]:
        with suppress(ValueError):  # These answers do not fit the file, or leave a question open.
            agent = loaded_agent(file.source.policy(numbers))
            same_moves = wanted.packed and agent.packed == wanted.packed
            if same_moves or agent.fingerprint == wanted.fingerprint:
                return file._replace(numbers=numbers)
    return None


def as_awaited(file: Import, state: State) -> Import:
    """While a link waits for a file: this file, set to take the place of the agent that it holds.

    A file that holds none of the link's agents is a ValueError.
    """
    agents = state.loaded_on_screen
    for role in sorted(agents, key=lambda role: (not agents[role].fingerprint, role != file.role)):
        placed = file._replace(role=role, lens="", replaces=state.name(role))
        if agents[role].is_missing and not agents[role].fingerprint:  # The link names no file.
            return placed
        if found := recognised(placed, agents[role]):
            return found
    raise ValueError(
        "That file holds another agent than the one in this link. "
        "To open it all the same, choose another policy first."
    )


def _is_another_file(loaded: LoadedAgent, new: LoadedAgent) -> bool:
    return not loaded.is_missing and loaded.policy.name != new.policy.name


def _renamed(old: str, new: str, state: State) -> State:
    """The state in which the moves on the board by one agent are credited to another."""
    history = state.history
    movers = tuple(new if mover == old else mover for mover in history.movers)
    return replace(state, match=state.match._replace(history=replace(history, movers=movers)))
