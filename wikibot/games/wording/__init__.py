"""Puts a game's rules, prices and findings into words."""
