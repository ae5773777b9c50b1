"""Talking to a MediaWiki: the connection, and the one gate that every write goes through."""
