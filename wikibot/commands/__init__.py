"""Every writing command computes a list of edits. `--apply` sends them through the gate."""
