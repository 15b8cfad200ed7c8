"""Writing files."""

from explain.tictactoe.agents import write_whole

__all__ = ["write_whole"]
