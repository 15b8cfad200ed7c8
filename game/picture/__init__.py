"""From the state to a list of shapes, and from the shapes to pixels."""
