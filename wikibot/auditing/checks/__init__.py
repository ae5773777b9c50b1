"""The checks that take more than one game's rules or one record. Each module has one subject."""
