"""The skills of Lamentations of the Flame Princess."""
