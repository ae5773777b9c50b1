"""Odds and challenges: a referee for each built-in game. It does no I/O, and is given its dice."""
