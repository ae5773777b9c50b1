from wikibot.mediawiki.groups import read_groups

__all__ = ["read_groups"]
