"""Works out which characters each plot pays. It does no I/O."""
