"""Finds one of our links in pasted text, such as a sentence, a command or a mail."""

import re

from ..commands import Problem
from ..state.model import State
from . import link
from .older import VERSION_1_KEYS

LINK = rf"""(?aix)
    (?: (?<=\#) (?: v\n?=\n?\d | (?:{VERSION_1_KEYS})= )  # After the "#" of an address,
      | (?<![\w?&/]) v\n?=\n?\d\n?[_&] )                 # or by itself, but not in a query.
    [\w=&.+\n-]{{0,{2 * link.MAX_LENGTH}}}"""
LINE_BREAK = r"(?<![ \t])[ \t]*\r?\n[ \t>]*"
"""With the indent, or the marks of a quotation, that a mail program puts on the next line."""


def follow(text: str, state: State) -> tuple[State, str]:
    """The screen of the first link in a text, and a remark on it for the user.

    If there is no link, or it is broken, the state stays as it is and the remark says why.
    """
    from urllib.parse import unquote  # Here, since it would slow down every start.

    found = re.search(LINK, re.sub(LINE_BREAK, "\n", unquote(text)))
    if not found:
        return state, Problem("What you pasted has no link to this game.")
    lines = found[0].partition("\n\n")[0].split()
    while True:
        try:
            return link.read("".join(lines), state)
        except ValueError as error:
            # The last line is the start of a sentence, unless it has a setting in it.
            if "=" in lines.pop():
                return state, Problem(f"The link that you pasted is broken. {error}")
