"""All that the bot keeps on the wiki: counts, notes, statements, the dashboard and the templates."""
