"""Finds the agent that module:name stands for. Only here can a text name code to run."""

import importlib.util
import re
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from explain import Policy, as_policy
from explain.sverl.refusals import quoted
from explain.tictactoe.calling import Function
from explain.tictactoe.functions import FunctionPolicy


def source_of(text: str) -> str | Mapping[Any, Any] | Policy:
    """The policy or the dict that module:name stands for. Any other text stays as it is."""
    found = re.fullmatch(r"(.+?)(?:\.py)?:([A-Za-z_][\w.]*)", text)
    if text.endswith(".py"):
        raise ValueError(f"Policy {text!r} names no function. Write {text[:-3]}:FUNCTION.")
    if not found or text.lower().endswith((".json", ".npy", ".csv")):
        return text
    path, attribute = Path(found[1]), found[2]
    try:
        folder = path.parent.expanduser().resolve()
        source = _run(folder, _load, folder, path.name)
    except (Exception, SystemExit) as error:
        raise ValueError(
            f"Cannot import {path.name!r} for policy {text!r}: {quoted(error, 200)}. "
            "Name a module that Python can import from this folder."
        ) from None
    for name in attribute.split("."):
        source = getattr(source, name, None)
    if callable(source):
        source = as_policy(source)
    if isinstance(source, FunctionPolicy):
        call, critic = source.function.call, source.function.critic
        return source.with_options(
            call=partial(_run, folder, call), critic=critic and partial(_run, folder, critic)
        )
    if isinstance(source, Mapping | Policy):
        return source
    raise ValueError(f"Module {path.name!r} has no function {attribute!r}. Write module:function.")


def _load(folder: Path, name: str) -> ModuleType:
    """Imports a module. A file in the folder wins over a loaded module, such as `random`."""
    file = folder / f"{name}.py"
    if name not in sys.modules or not file.exists() or _is_in(folder, name):
        return importlib.import_module(name)
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _run(folder: Path, function: Function, *arguments: object) -> Any:
    """Calls the user's code, which imports from its own folder. What it prints goes to stderr."""
    if folder != _IMPORTS.folder:
        _IMPORTS.move_to(folder)
    with redirect_stdout(sys.stderr):
        return function(*arguments)


class _Imports:
    """The user's folder in which Python looks for modules, as it does in a script's own folder."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self._loaded_before: set[str] = set()

    def move_to(self, folder: Path) -> None:
        """Forgets the last folder and its modules, so that two agents can each have a `model`."""
        if self.folder is not None:
            packages = {name: name.partition(".")[0] for name in sys.modules}
            new = set(packages.values()) - self._loaded_before
            theirs = {package for package in new if _is_in(self.folder, package)}
            for name in [name for name, package in packages.items() if package in theirs]:
                del sys.modules[name]
            sys.path[:] = [place for place in sys.path if place != str(self.folder)]
        self.folder, self._loaded_before = folder, set(sys.modules)
        sys.path.insert(0, str(folder))


_IMPORTS = _Imports()


def _is_in(folder: Path, name: str) -> bool:
    """Whether the module or the package that is loaded under this name lies in the folder."""
    module = sys.modules.get(name)
    places = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", ())]
    return any(Path(place).parent == folder for place in places)
