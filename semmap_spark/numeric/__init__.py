"""Association measures, sparse top-k products, hashing and JIT helpers."""
