"""Agreement between two groupings of the same items."""

from collections import Counter
from math import sqrt

type PairCounts = Counter[tuple[bool, bool]]  # by (same predicted group, same gold group)


def compute_mcc(pairs: PairCounts) -> float:
    """Return (TP·TN − FP·FN) / √((TP+FP)(TP+FN)(TN+FP)(TN+FN)), or 0 if that is undefined."""
    tp, fp, fn, tn = pairs[True, True], pairs[True, False], pairs[False, True], pairs[False, False]
    denominator = sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return (tp * tn - fp * fn) / denominator if denominator else 0.0
