"""`init`: the pages that the bot installs on a wiki."""
