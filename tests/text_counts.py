"""The counts and patterns of a short text, without Spark."""

from collections import Counter

import pyarrow as pa
from pandas import DataFrame

from semmap_spark.japanese.analysis import list_relations
from semmap_spark.japanese.patterns import PatternMatcher
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.relations import LABELS, MODIFIERS
from semmap_spark.schemas.taxonomy import PATTERN_COUNTS


def list_matches(parser, text):
    """Return (narrower, broader, pattern) for each match in `text`."""
    sentences, _, words, mentions = parser.analyze_text(text)
    headwords = words["word"].take(mentions["word"]).to_pylist()
    matches = PatternMatcher(text, sentences, mentions).find_matches()
    return [(headwords[x], headwords[y], pattern.value) for x, y, pattern in matches]


def count_text(parser, text):
    """Return `Counts` with every pair listed, and a table of PATTERN_COUNTS without examples."""
    analysis = parser.analyze_text(text)
    mentions = analysis.words.take(analysis.mentions["word"]).to_pandas()
    words = mentions.groupby("word").agg(kind=("kind", "first"), count=("kind", "size"))
    pairs = DataFrame(list_relations(analysis, include_all=True)).value_counts().reset_index()
    pairs = pairs[pairs["head"].isin(words.index) & pairs["dependent"].isin(words.index)]
    subjects = pairs[pairs["relation"].isin(["が", "は"])]
    words["modifiers"] = pairs[pairs["relation"].isin(MODIFIERS.labels)].groupby("head").size()
    words["clauses"] = pairs[pairs["relation"] == "という"].groupby("head").size()
    words["as_subject"] = subjects.groupby("dependent")["count"].sum()
    pairs = pairs.assign(relation=pairs["relation"].map(LABELS.index), listed=True, example=-1)
    counts = Counts.from_tables(
        pa.Table.from_pandas(words.fillna(0).reset_index()),
        [pa.RecordBatch.from_pandas(pairs, preserve_index=False)],
        "word",
    )
    rows = [
        {"narrower": narrower, "broader": broader, "pattern": pattern, "count": count}
        for (narrower, broader, pattern), count in Counter(list_matches(parser, text)).items()
    ]
    return counts, pa.Table.from_pylist(rows, PATTERN_COUNTS)
