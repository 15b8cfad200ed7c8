"""The way in for a policy file or a dict. Nothing that it reads can run code."""

from collections.abc import Generator, Mapping
from typing import Any

from explain.sverl.refusals import quoted
from explain.tictactoe import minimax, passes
from explain.tictactoe.policy import Policy
from explain.tictactoe.settings import Settings
from explain.tictactoe.views import seat_rows

MAX_BYTES = 20_000_000
NUMBERS = {"q": "Q-values", "weights": "move weights", "afterstates": "values after the move"}
PLAYS = {"q": "plays the highest", "weights": "plays each in proportion"}


class Ambiguous(ValueError):
    """A file's numbers can be read in two ways, which play differently."""

    def __init__(self, question: str, readings: dict[str, Policy]) -> None:
        super().__init__(question, readings)
        self.question = question
        """With how the agent would play under each."""
        self.readings = readings
        """The agent under each value of `numbers` that fits."""

    def __str__(self) -> str:
        options = " or ".join(f"--numbers {kind}" for kind in self.readings)
        return f"{self.question} Say which with {options} (in Python, as_policy's numbers=)."


def load_policy(source: bytes | Mapping[Any, Any], name: str, numbers: str | None) -> Policy:
    """`read_in_steps`, at once."""
    steps = read_in_steps(source, name, numbers)
    try:
        while True:
            next(steps)
    except StopIteration as done:
        return done.value


def read_file(path: str) -> bytes:
    """No more of it than shows that it is too large."""
    from pathlib import Path

    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, RuntimeError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise ValueError(f"Cannot read policy file {path!r}: {reason}. Check the path.") from None


def read_in_steps(
    data: bytes | Mapping[Any, Any], name: str, numbers: str | None = None
) -> Generator[None, None, Policy]:
    """Returns the policy in a file's contents, or in a dict. Any fault is a ValueError.

    It pauses every few milliseconds, so that a caller can draw a frame.
    """
    # Most runs read no file, so these wait until one does. Each line takes milliseconds.
    from pathlib import Path

    yield
    from explain.tictactoe.reading import documents  # noqa: F401

    yield
    from explain.tictactoe.reading import columns  # noqa: F401

    yield
    from explain.tictactoe.reading import positions  # noqa: F401

    yield
    from explain.tictactoe.reading.reader import readings

    yield
    subject = f"Policy {quoted(name)}"
    if not isinstance(data, Mapping):
        subject = f"Policy file {quoted(Path(name).name)}"
        name = name if "." in name else f"./{name}"  # Or it could be taken for a built-in's.
    try:
        if not isinstance(data, Mapping) and len(data) > MAX_BYTES:
            raise ValueError(
                f"It is over the limit of {MAX_BYTES // 10**6} MB. List each board once."
            )
        found = yield from readings(data, name, numbers)
    except ValueError as error:
        advice = str(error).replace("(FILE", f"({name!r}")  # So that its code runs as it stands.
        raise ValueError(f"{subject}: {advice}") from None
    if len(found) == 1:
        return found.popitem()[1]

    rows, question = seat_rows("either"), f"{subject} can be read in two ways."
    perfect = Policy("minimax", minimax.best_moves).table(rows)
    for kind, policy in found.items():
        yield
        loss = passes.play(policy.table(rows), perfect, Settings(seat=policy.seat)).outcomes.loss
        question += f" As {NUMBERS[kind]} it {PLAYS[kind]}, and loses {loss:.1%} against Minimax."
    raise Ambiguous(question, found)
