"""The failure that users are meant to read."""


class WikibotError(Exception):
    """The job could not run. The message is one plain line that names the cause."""
