"""Challenges that players ask on the wiki, and the bot answers where they stand.

A roll becomes visible and final in the same edit: the bot's revision of the scene. It is then copied to its
character's log. Either copy is believed only as the bot saved it, and either is enough to restore the other.
"""
