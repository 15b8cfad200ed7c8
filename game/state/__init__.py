"""What the game knows, and every way in which that can change. Nothing here imports pygame."""
