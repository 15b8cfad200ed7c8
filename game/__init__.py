"""The game: `input` makes an action, the action makes a new `state`, and `picture` reads it."""

__version__ = "2.0.0"
TITLE = "SVERL Tac Toe"
COMMAND = "sverl-tac-toe"
