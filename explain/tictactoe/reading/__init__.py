"""Reads agents as people save them, in two halves.

What the file says:
    documents   JSON, a dict or an array, to entries of a key and a value
    columns     CSV or a JSON list of rows, to the same
    keys        a key, to nine signs and a tag such as a cell or a mover
    contents    all of these, to one array of boards and one of numbers

How it is played, which only the author's code knows:
    play        the contents and one set of `Habits`, to the agent's moves
    questions   which habits the contents leave possible, and which of those change the play
"""
