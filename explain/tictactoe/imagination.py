"""Moved to `environment`."""

from explain.tictactoe.environment import Guess as Guess
