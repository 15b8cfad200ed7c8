"""Moved to `mistakes`."""

from explain.tictactoe.mistakes import WorstCase as WorstCase
