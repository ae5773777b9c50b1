"""Times wikibot beside Pywikibot on a real MediaWiki on loopback. docs/speed.md has the method."""
