"""Character classes, sentence splitting and text normalisation."""
