"""Reads agents as people save them. Their files mix three parts: a board, a cell and a number.

    documents, columns   JSON, a dict or CSV to keys and values
    keys                 a key to nine symbols and a tag, such as "X...O...." and "O4"
    entries              all of a file's keys and numbers, as one grid
    marks                which symbol is the empty cell, and which are the players'?
    cells                do the tags count from 0, from 1, or by row and column?
    beginner             who is to move when the marks are level?
    positions, moves     the numbers, set out by our own positions
    numbers              are they Q-values, weights or values after the move?
    reader               runs these in turn

Each question is answered once for the whole file, from its structure and never from how well it
would play. An assumption goes into the policy's `reading`, and a real doubt gives several readings.
Long work is a generator that pauses every few milliseconds, so that a window can draw.
"""
