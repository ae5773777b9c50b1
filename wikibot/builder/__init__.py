"""The script on the wiki: a builder for sheets, and a queue for staff. The bot publishes what it shows."""
