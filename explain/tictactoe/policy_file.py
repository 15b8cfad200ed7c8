"""The way in for a policy file or a dict. Nothing that it reads can run code."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from explain.sverl.refusals import quoted
from explain.tictactoe.habits import Habits, MisfitError, Question, describe, parse_habits, question
from explain.tictactoe.policy import (
    KINDS,
    OptionError,
    Policy,
    described,
    how_read,
    sampling_note,
    seat_of,
)

MAX_BYTES = 20_000_000
FORMAT_1 = "weights,x-first,not-symmetric,by-rows,our-rows"
"""How our own files are played. Format 2 says so by its label, but format 1 has none."""
WAY_OUT = "Or give the agent's own function to from_marks, as docs/your-agent.md shows."


class AmbiguousPolicy(OptionError):
    """A file or a function could be several agents. Answer its `questions` in its `option`."""

    def __init__(self, subject: str, questions: list[Question], option: str = "numbers") -> None:
        lines = [f"{subject} does not say how it is played. The agent's own code does."]
        for text, answers, code in questions:
            lines.append(text)
            lines += [f"  {w:16} {answers[w]:40} {code[w]}" for w in answers]
        commonest = ",".join(next(iter(each.answers)) for each in questions)
        super().__init__("\n".join(lines), option, commonest)
        self.subject, self.questions = subject, questions

    def __reduce__(self) -> tuple[Any, ...]:
        return AmbiguousPolicy, (self.subject, self.questions, self.option)


class AgentFile:
    """A file's contents or a dict, parsed once. A ValueError says what is wrong with it."""

    def __init__(self, data: bytes | Mapping[Any, Any], name: str) -> None:
        self.name, self._subject = name, f"Policy {quoted(name)}"
        if isinstance(data, bytes):
            self._subject = f"Policy file {quoted(os.path.basename(name))}"  # noqa: PTH119
            self.name = name if "." in name else f"./{name}"  # Or it could pass for a built-in.
        try:
            self._read(data)
        except ValueError as error:
            raise ValueError(f"{self._subject}: {error} {WAY_OUT}") from None

    def _read(self, data: bytes | Mapping[Any, Any]) -> None:
        # Most runs read no file, so the reader loads only now.
        from explain.tictactoe.reading import contents, documents, questions

        document: Any = data
        if isinstance(data, bytes):
            if len(data) > MAX_BYTES:
                raise ValueError("It is over the limit of 20 MB. List each board once.")
            document = documents.parse(data, self.name.lower())
        table = documents.table_in(document)
        is_q = bool(re.fullmatch(r"q|q[\W_]?(val(ue)?s?|table)", table.title.lower()))
        reader = self._reader = questions.Reader(
            contents.contents_of(table.entries), table.is_array, is_q
        )
        habits = reader.complete(Habits())
        if not habits.marks:
            raise ValueError(
                "It has no number for a legal move: its boards are all finished, or its numbers "
                "are all on taken cells. List positions with a move to make."
            )
        if len(rows := np.argwhere(np.isinf(reader.by_position(habits).values))):
            raise ValueError(
                f"A move on {described(rows[0, 0])} is infinite. Give a finite number."
            )
        self._is_own = table.title == "probabilities" and "format" in document
        self._extras = documents.estimates_and_samples(document) if self._is_own else None
        self._presumed = Habits()
        """What the file's format says."""
        if self._is_own:
            self._presumed = parse_habits(FORMAT_1)
        elif table.is_array:
            self._presumed = Habits(marks=habits.marks, symmetry="not-symmetric")

    def policy(self, numbers: str | None = None) -> Policy:
        """The agent. It raises `AmbiguousPolicy` if `numbers` leaves open how it plays."""
        if questions := list(self.questions(numbers)):
            raise AmbiguousPolicy(self._subject, questions)
        return self._build(self._reader.complete(self._said(numbers)))

    def questions(self, numbers: str | None = None) -> Iterator[Question]:
        """The questions that `numbers` leaves open, and whose answers change how the agent plays.

        A word that cannot be true of this file is a `MisfitError`.
        """
        reader, said = self._reader, self._said(numbers)
        usual = self._checked(said)
        for habit, habits in reader.open_habits(said):
            words = [*reader.answers(habit, usual), *reader.answers(habit, habits)]
            text, answers, code = question(habit, words, reader.boards(habits.empty).names)
            if reader.contents.by_board is not None and "weights" in answers:
                answers["weights"] = "The cell that it plays"
                code["weights"] = "return table[board]"
            yield Question(text, answers, code)

    def meanings(self, numbers: str | None) -> dict[str, str]:
        """Each word of `numbers`, and what it means in the file's own marks."""
        names = self._reader.boards(self._reader.complete(self._said(numbers)).empty).names
        return {word: describe(word, names) for word in parse_habits(numbers) if word}

    def completed(self, numbers: str | None = None) -> str:
        """`numbers`, with the commonest answer wherever it has none that fits.

        This is a guess. Use it only where a fingerprint will show whether it is right.
        """
        return ",".join(self._choices(self._reader.complete(self._said(numbers))))

    def _said(self, numbers: str | None) -> Habits:
        """The user's words, and the format's where the user has none."""
        said = Habits() if self._is_own else parse_habits(numbers)
        return Habits(*(word or other for word, other in zip(said, self._presumed, strict=True)))

    def _checked(self, said: Habits) -> Habits:
        """The complete habits, unless one of the words that were said cannot be true."""
        habits = self._reader.complete(said)
        for habit in "empty", "numbering", "kind", "marks", "symmetry", "ties":
            word, offered = getattr(said, habit), self._reader.answers(habit, habits)
            if word not in ("", getattr(habits, habit)) and offered:
                allowed = f"It allows {', '.join(offered)}. {WAY_OUT}"
                raise MisfitError(f"{self._subject} cannot be read as {word!r}. {allowed}")
        return habits

    def _choices(self, habits: Habits) -> list[str]:
        """The words of `habits`, but for those that go without saying."""
        return [
            word
            for habit, word in habits._asdict().items()
            if word and (habit == "rows" or self._reader.answers(habit, habits) != [word])
        ]

    def _build(self, habits: Habits) -> Policy:
        """The agent that has these habits."""
        weights, listed, estimates = self._reader.moves(habits)
        seat = seat_of(np.flatnonzero(listed))
        policy = Policy(self.name, weights.__getitem__, listed, seat=seat, estimates=estimates)
        if self._extras:
            policy.estimates, policy.samples = self._extras
            policy.reading = f"Its {sampling_note(policy.samples)}." if policy.samples else ""
        else:
            policy.reading = self._reading(habits, seat)
        return policy

    def _reading(self, habits: Habits, seat: str) -> str:
        """One line on how the file was read, and on what was skipped."""
        reader, contents = self._reader, self._reader.contents
        names, rows = reader.boards(habits.empty).names, reader.rows(habits)
        words = [w for w in self._choices(habits) if w not in (habits.kind, *self._presumed)]
        notes = [text[0].lower() + text[1:] for text in (describe(word, names) for word in words)]
        used = np.any([rows.of_seating[each] for each in reader.seatings(habits)], axis=0)
        skipped = {
            "for holding no board": contents.skipped,
            "as boards that it never plays": np.sum(~used),
        }
        if habits.kind != "afterstates":
            on_taken = reader.on_taken_cells(habits.empty, habits.numbering, habits.order)[0]
            skipped["on taken cells"] = on_taken
        notes += [f"{count:,} skipped {what}" for what, count in skipped.items() if count]
        is_moves = habits.kind == "weights" and contents.by_board is not None
        what = "a move for each board" if is_moves else KINDS[habits.kind]
        return how_read(what, seat, int(used.sum()), notes)


def read_file(path: str) -> bytes:
    """A file's bytes, up to one more than `MAX_BYTES`. A ValueError names any fault."""
    try:
        with open(os.path.expanduser(path), "rb") as file:  # noqa: PTH111, PTH123
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise ValueError(f"Cannot read policy file {path!r}: {reason}. Check the path.") from None
