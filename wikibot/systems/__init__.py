"""The game systems. They do no I/O, and take the date as an argument."""
