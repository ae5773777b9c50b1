"""FFaD (FurryFaire Diceless)."""
