"""Games that a data file describes. docs/adding-a-system.md is the manual for the format.

`definition` is the shape of the file, and `validation` finds the mistakes that the shape alone allows.
`rulebook` resolves the names in a definition. `reading` turns a sheet's fields into traits, `evaluation` and
`pricing` work out a build's numbers, and `checks` judges it. `game` puts these behind the `System` interface.
"""
