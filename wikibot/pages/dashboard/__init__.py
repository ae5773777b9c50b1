"""The dashboard: its sections, how a long one is split, and its pages."""
