"""The order of work in each command that writes. With `--apply`, its edits go through the gate."""
