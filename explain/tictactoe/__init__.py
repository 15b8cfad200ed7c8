"""Tic-Tac-Toe as an environment: its rules, its agents and its fast tables."""
