"""The semantic map of nouns: features, embeddings, the SOM and its groups. Imports no Spark."""
