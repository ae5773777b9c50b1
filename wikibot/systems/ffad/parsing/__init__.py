"""Reads the fields of an FFaD sheet."""
