"""Wikitext to values and back. Knows markup, and nothing of games."""
