"""Replays page histories to tell which records staff wrote or confirmed. It does no I/O."""
