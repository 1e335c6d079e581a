"""From a tree to mentions of content words and the relations between them."""
