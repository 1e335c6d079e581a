"""Reading a corpus, parsing it and counting, on Spark executors."""
