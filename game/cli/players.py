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

from explain import Policy, as_policy
from explain.sverl.refusals import quoted


def find_player(text: str, numbers: str | None, samples: int | None) -> Policy:
    """A built-in name, a policy file, or a function or dict as module:name."""
    found = re.fullmatch(r"(.+?)(?:\.py)?:([A-Za-z_][\w.]*)", text)
    if text.endswith(".py"):
        raise ValueError(f"Policy {text!r} names no function. Write {text[:-3]}:FUNCTION.")
    if not found or text.lower().endswith((".json", ".npy", ".csv")):
        return as_policy(text, numbers=numbers, samples=samples)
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
    if callable(source):
        source = partial(project.run, source)
    elif not isinstance(source, Mapping):
        raise ValueError(
            f"Module {path.name!r} has no function {attribute!r}. Write module:function."
        )
    policy = as_policy(source, numbers=numbers, samples=samples)
    policy.name = text
    return policy


class _Project:
    """A user's folder. Its modules are visible only while its own code runs.

    So two players can each have an `agent` and a `model`, however late they import them.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.modules: dict[str, ModuleType] = {}

    def load(self, name: str) -> ModuleType:
        """Its file wins over a module that is loaded already, such as `random`."""
        hidden = [name] if (self.folder / f"{name}.py").exists() else []
        return self.run(importlib.import_module, name, hidden)

    def run(
        self, function: Callable[[Any], Any], argument: object, hide: Sequence[str] = ()
    ) -> Any:
        """Calls the user's code. What it prints is not our result."""
        names = {*hide, *self.modules} & sys.modules.keys()
        hidden = {name: sys.modules.pop(name) for name in names}
        sys.modules.update(self.modules)
        sys.path.insert(0, str(self.folder))
        count = len(sys.modules)
        try:
            with redirect_stdout(sys.stderr):
                return function(argument)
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
