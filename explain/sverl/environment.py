"""What the methods need to know of a decision problem, and of the policy that plays it.

There are S states, each with F features and at most A actions. A *coalition* C is the set of
features that the agent sees. It is an index below 2^F whose bit i says that feature i is in C.
"""

from collections.abc import Callable
from typing import Protocol, TypeVar

from explain.sverl.arrays import Floats

States = TypeVar("States")
"""A batch of n states, in a form that the environment chooses, such as an array of row numbers.
A batch may list fewer than A actions, so long as every array for it lists the same ones."""


class Environment(Protocol[States]):
    """A problem and its policy. It supplies the weighted sums and the returns for every method."""

    @property
    def policy(self) -> Floats:
        """(S, A): π(a | s)."""

    @property
    def values(self) -> Floats:
        """(S,): V(s), the expected return of π."""

    @property
    def estimates(self) -> Floats | None:
        """(S,): the agent's own estimate of V(s), if it has one."""

    @property
    def weights(self) -> Floats:
        """(S,): w(s), how much each state counts when hidden features are averaged."""

    @property
    def even_weights(self) -> Floats:
        """(S,): 1 on each state that the fallback covers, else 0."""

    def state_sums(self, x: Floats) -> Callable[[States], Floats]:
        """From x of shape (S,) to a function that gives a new array of shape (n, 2^F):

        Σ x(s′) over the s′ that agree with s on C. `sums.over_agreeing` does this for any problem.
        """

    def action_sums(self, x: Floats) -> Callable[[States], Floats]:
        """From x of shape (S, A) to a function that gives a new array of shape (n, A, 2^F):

        Σ x(s′, a) over the s′ that agree with s on C, and 0 where a is not legal in s.
        """

    def excursions(self, states: States) -> tuple[Floats, Floats]:
        """What comes of taking a in s and then following π, until s comes round again.

        Write h(a) for the discounted chance that it does come round. This gives two (n, A) arrays:
        what is earned on the way, Q(s, a) − h(a) V(s), and the chance of not coming back, 1 − h(a).
        """

    def returns(self, states: States, policies: Callable[[States], Floats]) -> Floats:
        """(n, 2^F): the expected return from s under each of 2^F policies, of shape (n, A, 2^F).

        `policies` is always π_C, so an environment may remember what it has solved.
        """
