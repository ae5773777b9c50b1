"""Turns a statement and a page's old text into the page's new text."""
