"""The game: `input` makes an action, the action makes a new `state`, and `screen` draws it."""

__version__ = "4.0.0"
TITLE = "SVERL Tac Toe"
COMMAND = "sverl-tac-toe"
