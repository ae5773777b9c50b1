"""Entries and plots: which of them count, and what they add up to. It does no I/O."""
