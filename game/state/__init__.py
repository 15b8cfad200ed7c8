"""What the user has chosen and played, and the actions that change it. No words, no solver."""
