"""Runs: which stages there are, what each depends on, and when results are published."""
