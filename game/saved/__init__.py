"""A screen as text, and back: a link to send, or a snapshot that a page keeps over a reload."""
