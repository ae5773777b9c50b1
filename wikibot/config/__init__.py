"""Settings and house rules: their shapes, and how the layers combine."""
