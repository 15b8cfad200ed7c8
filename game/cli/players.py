"""Finds the policy that --policy or --opponent names. Only here can a text name code to run."""

import importlib
import re
import sys
from pathlib import Path
from types import ModuleType

from explain import Policy, as_policy
from explain.sverl.refusals import quoted
from explain.tictactoe.policy import FunctionPolicy


def find_player(text: str) -> Policy:
    """A built-in name, a policy file or module:function."""
    found = re.fullmatch(r"(.+?)(?:\.py)?:([A-Za-z_][\w.]*)", text)
    if text.endswith(".py"):
        raise ValueError(f"Policy {text!r} names no function. Write {text[:-3]}:FUNCTION.")
    if not found or text.lower().endswith((".json", ".npy")):
        return as_policy(text)
    path, attribute = Path(found[1]), found[2]
    try:
        function: object = _import_from(path.parent.expanduser().resolve(), path.name)
    except (Exception, SystemExit) as error:
        raise ValueError(
            f"Cannot import {path.name!r} for policy {text!r}: {quoted(error, 200)}. "
            "Name a module that Python can import from this folder."
        ) from None
    for name in attribute.split("."):
        function = getattr(function, name, None)
    if not callable(function):
        raise ValueError(
            f"Module {path.name!r} has no function {attribute!r}. Write module:function."
        )
    return FunctionPolicy(function, text)


def _import_from(folder: Path, name: str) -> ModuleType:
    """Imports as a script in that folder would.

    The folder's files win over modules of the same name that are loaded already, such as our own
    `game`, or the other player's `agent`.
    """

    def is_shadowed(top: str) -> bool:
        files = [
            path for path in (folder / f"{top}.py", folder / top / "__init__.py") if path.exists()
        ]
        origin = getattr(sys.modules.get(top), "__file__", None)
        return bool(files and origin and Path(origin).resolve() not in files)

    shadowed = set(filter(is_shadowed, {loaded.partition(".")[0] for loaded in sys.modules}))
    names = [loaded for loaded in sys.modules if loaded.partition(".")[0] in shadowed]
    set_aside = {loaded: sys.modules.pop(loaded) for loaded in names}
    sys.path.insert(0, str(folder))
    try:
        return importlib.import_module(name)
    finally:
        sys.modules.update(set_aside)
