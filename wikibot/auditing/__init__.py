"""Joins sources, rules and history into one statement per character."""
