"""Prices and judges a build. It reads no text of a player's, and writes no sentence.

`rulebook` and `limits` lower a game's keys to formulas, which `evaluation` works out for a build.
"""
