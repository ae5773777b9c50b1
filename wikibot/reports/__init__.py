"""Statements as people see them: in the terminal, as data, and as wikitext."""
