"""Compound verbs: targets, vectors, staged clustering, senses and antonyms. No Spark."""
