"""The methods. Each is a cooperative game v(C) whose players are the features, and its words.

A game takes a batch of n states and gives v(C) for every coalition, as (n, 2^F). To add a method,
write its game and `register` it here. Everything else is built from the records.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from explain.sverl.arrays import Floats
from explain.sverl.refusals import one_of
from explain.sverl.sight import Sight, States


class Unit(NamedTuple):
    """What v(C) is measured in."""

    legend: str
    signed: bool = True
    """Whether an amount is written with its plus sign."""


PROBABILITY = Unit("Probability: 0 is never, 1 is always.", signed=False)
RETURN = Unit("{rewards}")
ESTIMATE = Unit("The agent's own estimate, on the scale that it learnt.")


class Method(NamedTuple):
    """A method: its cooperative game, and the words that describe its results.

    Its sentences have gaps, which `explain.report` fills with the words of the environment:

        {agent}    Minimax as O    {feature}  cell    {action}   b1, for one game a move
        {player}   O               {move}     move    {amount}   −0.83, in `claim`
        {once}     for this one move                  {rewards}  Score for O: …, in a unit
        {episode}  game
    """

    name: str
    game: Callable[[Sight[Any], Any], Floats]
    unit: Unit

    title: str
    family: str
    about: str
    """What it explains, such as "its score". The methods of one family share this."""
    variant: str
    """Its name within its family, such as "Local"."""
    question: str
    claim: str
    """What one value of v(C) means."""
    span: str = ""
    """How long the features stay hidden, to follow the word "blind"."""
    flat: str = "The result is the same whichever {feature}s the agent sees."
    """What it means that v(C) is the same for every C."""
    lowers: str = "seeing it lowers this"
    raises: str = "seeing it raises this"
    """The two ends of a legend, in under 22 letters."""

    per_move: bool = False
    """Whether there is one game for each action, so that `game` gives (n, A, 2^F)."""
    plays_blind: bool = False
    """Whether v(C) comes of acting by π_C, so that a forced move leaves nothing to explain."""
    needs_estimate: bool = False
    """Whether only an agent with values of its own can be explained."""
    needs_returns: bool = False
    """Whether it asks the environment for `returns`, which can be worked out ahead."""


BY_NAME: dict[str, Method] = {}
DEFAULT_METHOD = "sverl-local"


def register(method: Method) -> Method:
    """Makes a method known by its name."""
    BY_NAME[method.name] = method
    return method


def names(with_estimate: bool = False) -> tuple[str, ...]:
    """The methods that explain every agent, or an agent that has values of its own."""
    return tuple(name for name, m in BY_NAME.items() if with_estimate or not m.needs_estimate)


def method_named(text: str) -> Method:
    """The method that `text` spells, or a ValueError with a suggestion."""
    return BY_NAME[one_of("method", text, tuple(BY_NAME))]


SHAPLEY = register(
    Method(
        name="shapley",
        game=Sight.policy,  # v(C) = π_C(a | s), one game for each action a.
        unit=PROBABILITY,
        per_move=True,
        plays_blind=True,
        title="Shapley",
        family="Shapley",
        about="its move",
        variant="One move",
        question="How does seeing each {feature} sway {player}'s choice of {action}?",
        claim="{agent} plays {action} with probability {amount}",
        flat="The chance of this {move} is the same whichever {feature}s the agent sees.",
        lowers="makes it less likely",
        raises="makes it more likely",
    )
)


def sverl_local(sight: Sight[States], states: States) -> Floats:
    """v(C) = the return from s when the agent follows π_C at every visit to s, and π elsewhere.

    An action earns something, and with chance h(a) leads back to s, where v(C) starts afresh:

        v(C) = Σ_a π_C(a | s) (earned(a) + h(a) v(C))
             = Σ_a π_C(a | s) earned(a) / Σ_a π_C(a | s) (1 − h(a))

    Where no state comes round twice, h is 0 and this is Σ_a π_C(a | s) Q(s, a). Where the agent
    never gets away from s it is not finite, and the environment must say what that is worth.
    """
    chances = sight.policy(states)
    earned, leaving = sight.environment.excursions(states)
    with np.errstate(divide="ignore", invalid="ignore"):
        return (earned[:, None] @ chances / (leaving[:, None] @ chances))[:, 0]


SVERL_LOCAL = register(
    Method(
        name="sverl-local",
        game=sverl_local,
        unit=RETURN,
        plays_blind=True,
        title="Local SVERL-P",
        family="SVERL-P",
        about="its score",
        variant="Local",
        question="What is seeing each {feature} worth to {player} {once}?",
        claim="{agent} scores {amount} on average",
        span=" {once}",
        flat="The agent scores the same here whichever {feature}s it sees.",
        lowers="seeing it hurts",
        raises="seeing it helps",
    )
)


def sverl_global(sight: Sight[States], states: States) -> Floats:
    """v(C) = the return from s when the agent follows π_C in every state."""
    return sight.environment.returns(states, sight.policy)


SVERL_GLOBAL = register(
    Method(
        name="sverl-global",
        game=sverl_global,
        unit=RETURN,
        needs_returns=True,
        plays_blind=True,
        title="Global SVERL-P",
        family="SVERL-P",
        about="its score",
        variant="Global",
        question="What is seeing each {feature} worth to {player} from here on?",
        claim="{agent} scores {amount} on average",
        span=" for the rest of the {episode}",
        flat="The agent scores the same whichever {feature}s it sees.",
        lowers="seeing it hurts",
        raises="seeing it helps",
    )
)


VALUE = register(
    Method(
        name="value",
        game=Sight.value,  # v(C) = V_C(s): the true expected return, to one who is shown only C.
        unit=RETURN,
        title="Value",
        family="Value",
        about="its outlook",
        variant="True",
        question="What does seeing each {feature} reveal of {player}'s expected score?",
        claim="the expected score of {agent} is {amount}",
        flat="The expected score is the same whichever {feature}s are seen.",
        lowers="it is bad news",
        raises="it is good news",
    )
)


BELIEF = register(
    Method(
        name="belief",
        game=Sight.estimate,  # v(C) = what the agent expects. It may be far from the truth.
        unit=ESTIMATE,
        needs_estimate=True,
        title="Belief",
        family="Value",
        about="its outlook",
        variant="Belief",
        question="How does seeing each {feature} change {player}'s own estimate?",
        claim="{agent} estimates {amount}",
        flat="The agent's own estimate is the same whichever {feature}s it sees.",
        lowers="lowers its estimate",
        raises="raises its estimate",
    )
)

# A new method goes here.

METHODS = names()
