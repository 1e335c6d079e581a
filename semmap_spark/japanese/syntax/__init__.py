"""Bunsetsu chunking, dependency parsing and their training."""
