"""Turns the fields of a sheet into a build, with one reader for each way of writing a trait."""
