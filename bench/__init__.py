"""Times wikibot beside Pywikibot on a real MediaWiki on loopback. docs/figures.md has the method."""
