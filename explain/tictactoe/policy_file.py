"""The way in for a policy file or a dict. Nothing that it reads can run code."""

from collections.abc import Callable, Generator, Mapping
from importlib import import_module
from typing import Any

from explain.sverl.refusals import quoted
from explain.tictactoe import minimax, passes
from explain.tictactoe.meaning import Misfit, meaning_of
from explain.tictactoe.policy import Policy
from explain.tictactoe.settings import Settings
from explain.tictactoe.views import seat_rows

MAX_BYTES = 20_000_000


class Ambiguous(ValueError):
    """A file's numbers can be read in several ways, which play differently."""

    def __init__(self, question: str, readings: dict[str, Policy]) -> None:
        super().__init__(question, readings)
        self.question = question
        """With how the agent would play under each."""
        self.readings = readings
        """The agent under each value of `numbers` that fits."""

    def __str__(self) -> str:
        return f"{self.asked()} (in Python, as_policy's numbers=)."

    def asked(self, option: Callable[[str], str] = str) -> str:
        """The question, and the option that gives each answer."""
        options = " or ".join(f"--numbers {option(words)}" for words in self.readings)
        return f"{self.question} Say which with {options}"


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
    # Most runs read no file, so the readers load only now. All at once, they would take a frame.
    for module in "documents", "columns", "positions", "reader":
        import_module(f"explain.tictactoe.reading.{module}")
        yield
    from pathlib import Path

    from explain.tictactoe.reading.reader import readings

    said = meaning_of(numbers)
    subject = f"Policy {quoted(name)}"
    if not isinstance(data, Mapping):
        subject = f"Policy file {quoted(Path(name).name)}"
        name = name if "." in name else f"./{name}"  # Or it could be taken for a built-in's.
    try:
        if not isinstance(data, Mapping) and len(data) > MAX_BYTES:
            raise ValueError(
                f"It is over the limit of {MAX_BYTES // 10**6} MB. List each board once."
            )
        found = yield from readings(data, name, said)
    except ValueError as error:
        advice = str(error).replace("(FILE", f"({name!r}")  # So that its code runs as it stands.
        refusal = Misfit if isinstance(error, Misfit) else ValueError
        raise refusal(f"{subject}: {advice}") from None
    rows = seat_rows("either")
    plays: dict[bytes, str] = {}  # Readings that play alike are one.
    for words, policy in found.items() if len(found) > 1 else ():
        yield
        plays.setdefault(policy.table(rows)[rows].tobytes(), words)
    if len(plays) < 2:
        return next(iter(found.values()))

    found = {words: found[words] for words in plays.values()}
    question = f"{subject} can be read in more than one way."
    perfect = Policy("minimax", minimax.best_moves).table(rows)
    for words, policy in found.items():
        yield
        loss = passes.play(policy.table(rows), perfect, Settings(seat=policy.seat)).outcomes.loss
        question += f" {meaning_of(words).in_words()}, and loses {loss:.1%} against Minimax."
    raise Ambiguous(question, found)
