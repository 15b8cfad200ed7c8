"""What is said of an agent as a whole: how it was read, its record, and where it goes wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

from explain.report.figures import percent, signed
from explain.report.names import counted, players, printable
from explain.tictactoe.environment import TicTacToe
from explain.tictactoe.minimax import RESULTS, evaluation
from explain.tictactoe.passes import Outcomes, WorstCase
from explain.tictactoe.policy import Policy
from explain.tictactoe.rules import CELL_NAMES, to_move
from explain.tictactoe.settings import Settings
from explain.tictactoe.views import POSITIONS, VIEWS

NEGLIGIBLE = 1e-12
"""A difference in return that is smaller than this is none."""
YARDSTICKS = ("random", "minimax")
"""The opponents that every agent's record is given against."""


@dataclass(frozen=True)
class Mistake:
    """What goes wrong in one position.

    Returns are the agent's against this opponent, with best play from then on.
    """

    board: str
    cost: float
    """p(s) · (V*(s) − Σ_a π(a | s) Q*(s, a))"""
    played: int
    """The move that does the most harm."""
    chance: float
    """How often the policy plays it here."""
    played_return: float
    better: int
    """The move that scores the most. After a blunder, a safe one comes first."""
    better_return: float
    blunder: bool
    """Whether `played` gives up a win or a draw that no opponent could have denied."""

    def __str__(self) -> str:
        return printable(mistake(self))


def about_policies(
    policy: Policy, opponent: Policy, beside: Sequence[Policy], environment: TicTacToe
) -> tuple[str, ...]:
    """An explainer's caveats: how agents were read, what files leave out, and unusual weights."""
    notes = [policy.reading] if policy.reading else []
    if opponent.reading and opponent is not policy:
        notes.append(f"Opponent: {opponent.reading}")
    for side, listed, meets in (
        ("agent", policy.listed, environment.met[:POSITIONS]),
        ("opponent", opponent.listed, environment.opponent_meets[:POSITIONS]),
    ):
        if listed is not None and (missing := (meets & ~listed).sum()):
            notes.append(
                f"The {side}'s file leaves out {missing:,} of the {meets.sum():,} positions "
                "that it meets. It plays those at random."
            )
    uniform, imaginable = environment.settings.hidden == "uniform", len(environment.imaginable)
    if uniform and imaginable < VIEWS:
        notes.append(f"Hidden cells are uniform over {imaginable:,} real positions only.")
    if beside and not uniform:
        agents = "both agents" if len({policy, *beside}) <= 2 else "all the agents"
        notes.append(f"Hidden cells are averaged over the games of {agents} compared.")
    return tuple(notes)


def record(settings: Settings, outcomes: Outcomes | WorstCase, beside: Sequence[str] = ()) -> str:
    """A sentence with the policy's win, draw and loss rates, against its opponent or at worst."""
    win, draw, loss = (percent(share, decimals=1) for share in outcomes[:3])
    worst = isinstance(outcomes, WorstCase)
    policy, opponent = players(settings, full=True, beside=beside)
    against = "in the worst case" if worst else f"against {opponent}"
    if worst and settings.loss > -1:  # Then the opponent may give up wins to deny it draws or wins.
        against += f" for its score, in which a loss is worth {settings.loss:g}"
    return f"{policy} wins {win}, draws {draw} and loses {loss} {against}."


def verdict(settings: Settings, mistakes: int, blunders: int) -> str:
    """A sentence on how many positions have a mistake, and how many have a blunder."""
    _, opponent = players(settings)
    if not mistakes and not blunders:
        return (
            f"No mistakes: no other move would score more against {opponent}, "
            "and no opponent can lead it to a blunder."
        )
    here = f"It errs in {mistakes:,} of the positions that it meets against {opponent}"
    if not blunders:
        return (
            f"No opponent can lead it to a blunder, but it could score more against {opponent} "
            f"in {mistakes:,} of the positions that it meets."
        )
    anywhere = (
        f"it blunders in {counted(blunders, 'position')} that an opponent can lead "
        "it to, giving up a win or a draw"
    )
    if not mistakes:
        return f"No other move would score more against {opponent}, but {anywhere}."
    return f"{here}, and {anywhere}."


def mistake(data: Mistake) -> str:
    """A mistake in words: the move played, the better one, and whether it is a blunder."""
    played, better = CELL_NAMES[data.played], CELL_NAMES[data.better]
    opening = f"{to_move(data.board)} plays {played} ({percent(data.chance)})"
    end, better_end = (evaluation(data.board, a) for a in (data.played, data.better))
    blunder = f"A blunder: against perfect play it would {'lose' if end == 'loss' else 'only draw'}"
    gain = data.better_return - data.played_return
    if data.blunder and gain < NEGLIGIBLE:  # It takes another opponent or reward to show it.
        return f"{opening}. {blunder}, where {better} would {better_end}."

    worse, best = signed(data.played_return), signed(data.better_return)
    if best == worse:
        best = f"{gain:.1g} more"
    judgement = blunder if data.blunder else "A missed chance against this opponent"
    if RESULTS.index(better_end) < RESULTS.index(end):
        judgement += f", though {better} would fare worse against perfect play"
    elif data.blunder and better_end == end:
        judgement += f", and so would {better}"
    return f"{opening}, which scores {worse} at best; {better} scores {best}. {judgement}."
