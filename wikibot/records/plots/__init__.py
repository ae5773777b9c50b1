"""Works out which characters each plot pays."""
