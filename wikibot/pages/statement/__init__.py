"""A sheet's statement page: its text, and the edits that keep it."""
