"""Plain data that every other package shares: pages, revisions, user groups and findings."""
