"""Reads the fields of an FFaD sheet."""

from wikibot.systems.ffad.parsing.parser import Parser

__all__ = ["Parser"]
