"""Shapley values and SVERL, for any environment. Nothing here knows a board."""
