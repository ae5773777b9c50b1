"""FFaD's challenges, conflicts and odds."""
