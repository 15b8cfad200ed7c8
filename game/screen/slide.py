"""Moved to `compose`."""

from .compose import slide as slide
