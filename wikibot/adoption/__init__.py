"""`adopt`: brings in the sheets that a wiki had before the bot."""
