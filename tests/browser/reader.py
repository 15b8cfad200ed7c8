"""reader.py [NAME]: prints the game's page as JSON, as the system's accessibility bus gives it.

With NAME, it presses the control of that name and prints that. It needs Debian's own Python.
"""

import json
import sys

import pyatspi

STATES = {"pressed", "selected", "focused", "modal"}


def descendants(node):
    for child in filter(None, node):
        yield child
        yield from descendants(child)


def text_of(node):
    try:
        return node.name or node.queryText().getText(0, -1)
    except NotImplementedError:
        return ""


def states_of(node):
    return sorted(STATES & set(map(pyatspi.stateToString, node.getState().getStates())))


everything = descendants(pyatspi.Registry.getDesktop(0))
pages = (n for n in everything if n.getRoleName() == "document web" and n.name == "SVERL Tac Toe")
nodes = list(descendants(next(pages, [])))
if len(sys.argv) > 1:
    control = next(node for node in nodes if node.name.startswith(sys.argv[1]))
    action = control.queryAction()  # Firefox has none until a moment after it is first asked.
    print(json.dumps([["pressed"]] if action.nActions and action.doAction(0) else []))
else:
    print(json.dumps([[node.getRoleName(), text_of(node), *states_of(node)] for node in nodes]))
