"""Neighbours and estimated places of the nouns that are not on the map."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from semmap_spark.nouns.descriptions import LISTED_NEIGHBOURS, MapDescriber
from semmap_spark.nouns.embedding import GraphEmbedding
from semmap_spark.nouns.features import Features, select_contexts
from semmap_spark.nouns.mapper import NounMapper
from semmap_spark.nouns.projection import MapProjector
from semmap_spark.nouns.search import search_index
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.sparse import Neighbours, keep_top_entries
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.nouns import NOUN_SCHEMAS, NounTables

_MAX_NOUNS_PER_CONTEXT = 400
_CONTEXT_PSEUDOCOUNT = 60


def add_unmapped_nouns(
    mapper: NounMapper, features: Features, counts: Counts, nouns: list[str], is_usable: Array
) -> NounTables[pa.Table]:
    """Return the tables of a `mapper` fitted to `features`, with rows for the other `nouns`."""
    tables, mapped = mapper.tables_, set(features.nouns)
    lexicon = replace(mapper, embedding=GraphEmbedding()).build_features(
        counts, sorted(mapped.union(nouns)), is_usable
    )
    rows = np.flatnonzero([noun not in mapped for noun in lexicon.nouns])
    if not len(rows):
        return tables
    nearest = find_lexicon_neighbours(lexicon, rows)
    neighbours = MapDescriber(lexicon, counts.words).describe_neighbours(nearest, rows)
    unmapped = [lexicon.nouns[row] for row in rows]
    placement = MapProjector(features, tables).predict(select_contexts(counts, unmapped, is_usable))
    places = pa.table([unmapped, *placement[:4]], schema=NOUN_SCHEMAS.estimated_places)
    return tables._replace(
        neighbours=pa.concat_tables([tables.neighbours, neighbours]),
        estimated_places=places.filter(placement.groups > 0),
    )


def find_lexicon_neighbours(lexicon: Features, rows: Array) -> Neighbours:
    """Return the nearest nouns of the `rows` of `lexicon`, by cosine × n / (n + 60).

    n is the candidate's number of contexts: the cosines of a rare noun are mostly chance. The
    index keeps each context's 400 largest weights, which bounds the cost of frequent contexts.
    """
    reliability = lexicon.context_counts / (lexicon.context_counts + _CONTEXT_PSEUDOCOUNT)
    index = keep_top_entries(csr_array(lexicon.matrix.T * reliability), _MAX_NOUNS_PER_CONTEXT)
    return search_index(lexicon.matrix[rows], index, rows, LISTED_NEIGHBOURS)
