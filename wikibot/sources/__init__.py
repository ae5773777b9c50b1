"""Where pages come from: a live wiki, an XML export, or files."""
