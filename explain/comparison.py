"""Moved to `explainer`."""

from explain.explainer import Comparison, compare

__all__ = ["Comparison", "compare"]
