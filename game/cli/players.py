"""Finds the policy that --policy or --opponent names. Only here can a text name code to run."""

import importlib
import re
import sys
from pathlib import Path

from explain import Policy, as_policy
from explain.policy import from_function
from explain.refusals import quoted


def find_player(text: str) -> Policy:
    """A built-in name, a policy file or module:function."""
    found = re.fullmatch(r"([\w./\\-]+?)(?:\.py)?:([A-Za-z_][\w.]*)", text)
    if not found or text.lower().endswith((".json", ".npy")):
        return as_policy(text)
    path, attribute = Path(found[1]), found[2]
    sys.path.insert(0, str(path.parent.absolute()))  # The current folder, unless one is named.
    try:
        module = importlib.import_module(path.name)
    except (Exception, SystemExit) as error:
        raise ValueError(
            f"Cannot import {path.name!r} for policy {text!r}: {quoted(error, 200)}. "
            "Name a module that Python can import from this folder."
        ) from None
    function: object = module
    for name in attribute.split("."):
        function = getattr(function, name, None)
    if not callable(function):
        raise ValueError(
            f"Module {path.name!r} has no function {attribute!r}. Write module:function."
        )
    return from_function(function, text)
