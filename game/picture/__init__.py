"""How things look: shapes, boards, buttons, text and charts.

Nothing here decides what to show. Callers draw on a `Canvas`, which records a list of shapes, and a
`Painter` turns that list into pixels.
"""
