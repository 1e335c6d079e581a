"""Scoring a noun map against a user's classes."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from semmap_spark.errors import SemmapError
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.grid import compute_centres
from semmap_spark.readers.tables import NOUN, read_table
from semmap_spark.results.lookup import Results
from semmap_spark.results.nouns import read_map

_NEIGHBOUR_COUNT = 5
_COLUMNS = {"noun": NOUN, "class": ("class", "group", "分類", "グループ")}


def score_map(results: Results, path: Path) -> dict[str, float]:
    """Return the mean share of a noun's five nearest nouns that have a class in common with it."""
    normalize_word, classes = cache(results.finder.normalize_word), defaultdict(set)
    for word, name in read_table(path, _COLUMNS):
        if name:
            classes[normalize_word(word, is_verb=False)].add(name)
    mapped = read_map(results.database).nouns
    nouns = sorted(row for row in mapped if row.noun in classes)
    if len(nouns) < 2:
        raise SemmapError(f"{path} gives classes for {len(nouns)} mapped nouns; 2 are needed.")
    points = compute_centres(*np.array([(row.row, row.column) for row in nouns]).T)
    members = defaultdict(list)
    for index, row in enumerate(nouns):
        for name in classes[row.noun]:
            members[name].append(index)
    k, precisions, chances = min(_NEIGHBOUR_COUNT, len(nouns) - 1), [], []
    for index, row in enumerate(nouns):
        is_relevant = np.zeros(len(nouns), bool)
        is_relevant[[other for name in classes[row.noun] for other in members[name]]] = True
        distances = ((points - points[index]) ** 2).sum(axis=1).round(3)
        is_relevant, distances = np.delete(is_relevant, index), np.delete(distances, index)
        precisions.append(_compute_precision_at_k(is_relevant, distances, k))
        chances.append(is_relevant.mean())
    return {
        "neighbour_precision": round(float(np.mean(precisions)), 4),
        "chance": round(float(np.mean(chances)), 4),
        "nouns_scored": len(nouns),
        "nouns_without_class": len(mapped) - len(nouns),
    }


def _compute_precision_at_k(is_relevant: Array, distances: Array, k: int) -> float:
    """Items tied at the k-th distance share the remaining ranks equally."""
    cutoff = np.partition(distances, k - 1)[k - 1]
    is_nearer = distances < cutoff
    tied_hits = (k - is_nearer.sum()) * is_relevant[distances == cutoff].mean()
    return float(is_relevant[is_nearer].sum() + tied_hits) / k
