"""Applying corrections to a published run as it is read, and making new ones."""
