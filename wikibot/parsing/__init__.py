"""From a revision's wikitext to the sheets, entries and plots on it."""
