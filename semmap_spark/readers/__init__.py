"""Readers of corpus files, word lists and tables. No Spark."""
