"""Sudachi dictionaries, tokenisation and spelling."""
