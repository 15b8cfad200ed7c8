"""The whole screen: a `Scene` is made from the state, and laid out for the window."""
