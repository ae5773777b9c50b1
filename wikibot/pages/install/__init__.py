"""The templates, forms and help pages that the bot installs on a wiki."""
