"""The rules engine. A game is a file, whose format is in docs/writing-a-game.md.

`definition` is the shape of that file, and `validation` finds the mistakes that the shape alone allows.
`reading` turns a sheet's fields into a build, `core` prices and judges a build, and `wording` puts the
results and the rules into words. `game` joins these for the rest of the bot.
"""
