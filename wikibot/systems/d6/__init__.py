"""D6, a human-scale roll-under game with no point budget."""
