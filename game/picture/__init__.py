"""How things look: shapes, boards, buttons, text and charts.

Nothing here decides what to show. Callers draw on a `Canvas`, which records a list of shapes, and a
`Painter` turns that list into pixels.
"""

import pygame

if not getattr(pygame, "IS_CE", False):  # Both packages install into the one folder, pygame/.
    raise ValueError(
        "This needs pygame-ce, but the package pygame has taken its place. To mend that, run "
        "`pip uninstall -y pygame pygame-ce` and then `pip install pygame-ce`."
    )
