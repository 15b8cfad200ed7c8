"""Reads agents as people save them. Their files mix three parts: a board, a cell and a number.

    documents   bytes to keys and values, from JSON, CSV or a dict
    keys        a key to nine symbols and a tag, such as "X...O...." and "O4"
    entries     all of a file's keys and numbers, as one grid
    cells       a tag to a cell and a mover: from 0, from 1, or as row and column?
    marks       symbols to positions: which is empty, and who is to move?
    numbers     the numbers to a policy: Q-values, weights or values after the move?

Each question is answered once for the whole file, from what the file shows. What remains an
assumption goes into the policy's `reading`, and what cannot be told is refused.
Long work is a generator that pauses every few milliseconds, so that a window can draw.
"""
