"""Measures of results against a user's gold data."""
