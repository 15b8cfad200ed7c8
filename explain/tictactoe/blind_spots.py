"""Agents that play like Minimax, except for one line or one cell that they overlook."""

from explain.tictactoe.minimax import blind_to as blind_to
