"""The games that are always on. Each is the file in rules/ that is named for its id."""

BUILT_IN = ("ffad", "d6", "lotfp")
