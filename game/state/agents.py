"""The agents that the game can explain besides the built-in ones: the user's own.

Everywhere in the state an agent is given by its name, such as "minimax" or, for a
loaded agent, "own" and its fingerprint.
"""

from typing import Literal, NamedTuple, NoReturn

from explain import Policy
from explain.tictactoe.policy_file import AgentFile

Role = Literal["policy", "opponent", "rival"]
"""The agent that is explained, whom it expects to face, and whom it is compared with."""
ROLES: tuple[Role, ...] = ("policy", "opponent", "rival")
OWN = "own"
MINIMAX = "minimax"


class Import(NamedTuple):
    """A file that has been read, on its way to a role."""

    source: AgentFile
    file_number: int | None
    """The number by which a page gives the file back after a reload."""
    role: Role | None
    """None if it is only to join the agents on offer."""
    lens: str
    """The lens to open once it is loaded, or "" to stay on the same screen."""
    numbers: str | None = None
    """The answers so far to the questions on how it plays."""
    replaces: str = ""
    """The name of a loaded agent that it takes the place of."""
    typed: str | None = None
    """What the user has typed so far as the worth of a missing move, while the keypad is open."""


class LoadedAgent(NamedTuple):
    """An agent from the user's file or function, or from a link."""

    policy: Policy
    fingerprint: str = ""
    """Tells it from any agent that plays differently. It is empty where that is not known."""
    packed: str | None = None
    """Its moves as text for a link, if they can be written so."""
    file: Import | None = None
    """Its file, kept so that the questions on how it plays can be answered again."""
    numbers: str | None = None
    """The answers to those questions."""
    is_from_link: bool = False

    @property
    def is_missing(self) -> bool:
        """Whether a link names this agent without holding it, so the game waits for its file."""
        return self.is_from_link and self.packed is None


def missing_agent(file_name: str, fingerprint: str = "", numbers: str | None = None) -> LoadedAgent:
    """Stands in for an agent whose file has not come yet. Asking it for a move is a ValueError."""
    policy = Policy(file_name, _refuse)
    return LoadedAgent(policy, fingerprint, numbers=numbers, is_from_link=True)


def _refuse(_rows: object) -> NoReturn:
    raise ValueError("Load the link's file first, or choose another agent.")
