"""Finds the policy that --policy or --opponent names. Only here can a text name code to run."""

import importlib
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from explain import AmbiguousPolicy, Policy, as_policy
from explain.sverl.refusals import quoted
from explain.tictactoe.agents import PolicyLike
from explain.tictactoe.functions import FunctionPolicy

from ..shell import command_line


def ask_and_open(
    source: PolicyLike, numbers: str | None, samples: int | None, prefix: str
) -> tuple[Policy, str | None]:
    """The agent's policy, and `numbers` with the user's answers to a file's questions added.

    Only a terminal is asked. `prefix` is what a --numbers for this agent must start with.
    """
    words = numbers
    while True:
        try:
            policy = as_policy(source, numbers=words, samples=samples)
            break
        except AmbiguousPolicy as doubt:
            so_far = f"{words}," if words else ""
            if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
                doubt.value = f"{prefix}{so_far}{doubt.value}"
                raise
            words = so_far + _answer(doubt)
    if words != numbers:
        option = command_line(["--numbers", f"{prefix}{words}"])
        print(f"To skip these questions next time, add {option}\n", file=sys.stderr)
    return policy, words


def _answer(doubt: AmbiguousPolicy) -> str:
    """Asks the first question until the user gives an answer's number or word. Enter is 1."""
    text, answers, _ = doubt.questions[0]
    choices = {str(number): word for number, word in enumerate(answers, 1)}
    listed = "".join(f"\n  {number}. {answers[word]} ({word})" for number, word in choices.items())
    print(f"{doubt.subject}: {text}{listed}", file=sys.stderr)
    while True:
        print(f"Choose 1 to {len(answers)} [1]: ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            raise ValueError("The question was not answered. Answer it, or give --numbers.")
        typed = line.strip().lower() or "1"
        if choices.get(typed, typed) in answers:
            return choices.get(typed, typed)


def source_of(text: str) -> PolicyLike:
    """The function, dict or policy that module:name stands for. Any other text stays as it is."""
    found = re.fullmatch(r"(.+?)(?:\.py)?:([A-Za-z_][\w.]*)", text)
    if text.endswith(".py"):
        raise ValueError(f"Policy {text!r} names no function. Write {text[:-3]}:FUNCTION.")
    if not found or text.lower().endswith((".json", ".npy", ".csv")):
        return text
    path, attribute = Path(found[1]), found[2]
    try:
        project = _Project(path.parent.expanduser().resolve())
        source: Any = project.load(path.name)
    except (Exception, SystemExit) as error:
        raise ValueError(
            f"Cannot import {path.name!r} for policy {text!r}: {quoted(error, 200)}. "
            "Name a module that Python can import from this folder."
        ) from None
    for name in attribute.split("."):
        source = getattr(source, name, None)
    if isinstance(source, FunctionPolicy):  # Such as that of from_pettingzoo.
        source.function = partial(project.run, source.function)
    elif callable(source):
        source = partial(project.run, source)
    elif not isinstance(source, Mapping | Policy):
        raise ValueError(
            f"Module {path.name!r} has no function {attribute!r}. Write module:function."
        )
    return source


class _Project:
    """A user's folder. Its modules are visible only while its own code runs.

    So two players can each have an `agent` and a `model`, however late they import them.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.modules: dict[str, ModuleType] = {}

    def load(self, name: str) -> ModuleType:
        """Imports a module. A file in the folder wins over a loaded module, such as `random`."""
        hidden = [name] if (self.folder / f"{name}.py").exists() else []
        return self.run(importlib.import_module, name, hide=hidden)

    def run(
        self, function: Callable[..., Any], *arguments: object, hide: Sequence[str] = ()
    ) -> Any:
        """Calls the user's code among its own modules. What it prints goes to stderr."""
        names = {*hide, *self.modules} & sys.modules.keys()
        hidden = {name: sys.modules.pop(name) for name in names}
        sys.modules.update(self.modules)
        sys.path.insert(0, str(self.folder))
        count = len(sys.modules)
        try:
            with redirect_stdout(sys.stderr):
                return function(*arguments)
        finally:
            new = list(sys.modules)[count:] if len(sys.modules) > count else []
            self.modules |= {name: sys.modules[name] for name in new if self._holds(name)}
            for name in self.modules:
                sys.modules.pop(name, None)
            sys.modules.update(hidden)
            with suppress(ValueError):  # The code may have removed it.
                sys.path.remove(str(self.folder))

    def _holds(self, name: str) -> bool:
        top = sys.modules.get(name.partition(".")[0])
        places = [getattr(top, "__file__", None) or "", *getattr(top, "__path__", ())]
        return any(Path(place).parent == self.folder for place in places)
