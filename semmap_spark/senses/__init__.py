"""Word senses from occurrences: the substitute model, induction, tagging and alignment."""
