"""The published store and the `Results` API. Look-ups import neither Spark nor NumPy."""
