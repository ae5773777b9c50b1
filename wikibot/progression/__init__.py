"""Checks how a character has changed since it was approved. It does no I/O."""
