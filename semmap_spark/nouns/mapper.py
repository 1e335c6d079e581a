"""The estimator that combines an embedding and a layout into the map's tables."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pyarrow as pa
from pandas import DataFrame
from scipy.sparse import csr_array

from semmap_spark.errors import TooFewNounsError
from semmap_spark.nouns.descriptions import MapDescriber
from semmap_spark.nouns.embedding import Embedding, GraphEmbedding
from semmap_spark.nouns.features import (
    KANJI_WEIGHT,
    MODIFIER_TYPES,
    OTHER_CONTEXT_TYPES,
    Features,
    count_contexts,
    count_kanji,
    select_contexts,
)
from semmap_spark.nouns.groups import compute_typicality, find_secondary_groups, identify_clusters
from semmap_spark.nouns.layout import MapLayout
from semmap_spark.nouns.previous import PreviousMap
from semmap_spark.nouns.quality import compute_u_matrix, measure_quality
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.sparse import Neighbours
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.nouns import NOUN_SCHEMAS, NounTables
from semmap_spark.schemas.progress import ProgressCallback, ignore_progress

MIN_NOUNS = 3
_TYPICAL_NOUN_COUNT = 5


@dataclass(kw_only=True)
class NounMapper:
    """Maps nouns in three steps: `build_features`, a join of the matrix's rows, and `fit`.

    Parameters:
        min_pair_count: Occurrences that a pair needs to be a feature.
        min_context_count: A noun with fewer distinct contexts is sparse: it is in no group, and
            the SOM is not trained on it.
        use_other_contexts: Whether verbs, modified nouns, conjuncts and clauses are features too.
        use_kanji: Whether a noun's own kanji are.

    Attributes:
        tables_: The tables of `NOUN_SCHEMAS`, for the mapped nouns only.
        quality_: The measures of `measure_quality`.
    """

    embedding: Embedding = field(default_factory=GraphEmbedding)
    layout: MapLayout = field(default_factory=MapLayout)
    min_pair_count: int = 1
    min_context_count: int = 5
    use_other_contexts: bool = True
    use_kanji: bool = True

    @property
    def product_count(self) -> int | None:
        """The number of largest products that `fit` needs for each row. None means all."""
        return self.embedding.product_count

    def estimate_memory_gb(self, noun_count: int) -> float:
        """Return the peak memory of a process that maps `noun_count` nouns."""
        dimensions = self.embedding.count_dimensions(noun_count)
        som_gb = self.layout.som.estimate_memory_gb(noun_count, dimensions)
        return self.embedding.estimate_memory_gb(noun_count) + som_gb

    def build_features(self, counts: Counts, nouns: list[str], is_usable: Array) -> Features:
        """Return the features of the `nouns` that have a pair in `counts.pairs[is_usable]`."""
        is_usable = is_usable & (counts.pairs["count"].to_numpy() >= self.min_pair_count)
        types = MODIFIER_TYPES + (OTHER_CONTEXT_TYPES if self.use_other_contexts else ())
        contexts = select_contexts(counts, nouns, is_usable)
        blocks = [count_contexts(contexts, context_type) for context_type in types]
        context_counts = np.sum([np.diff(b.counts.indptr) for b in blocks], axis=0, dtype=np.int32)
        if len(rows := np.flatnonzero(context_counts)) < MIN_NOUNS:
            raise TooFewNounsError(len(rows))
        nouns = [nouns[row] for row in rows]
        blocks = [block._replace(counts=block.counts[rows]) for block in blocks]
        matrices, weights = [block.counts for block in blocks], [t.weight for t in types]
        if self.use_kanji:
            matrices, weights = [*matrices, count_kanji(nouns)], [*weights, KANJI_WEIGHT]
        matrix = self.embedding.build_matrix(matrices, weights)
        return Features(nouns, matrix, context_counts[rows], blocks)

    def fit(
        self,
        features: Features,
        products: Neighbours,
        words: DataFrame,
        previous: PreviousMap | None = None,
        on_progress: ProgressCallback = ignore_progress,
    ) -> Self:
        """Fit to the row `products` of `features.matrix`. `words` is `Counts.words`."""
        self.embedding.fit(products)
        vectors, nearest = self.embedding.vectors_, self.embedding.nearest_
        min_context_count = min(self.min_context_count, np.median(features.context_counts) / 2)
        is_sparse = (features.context_counts < min_context_count) | (nearest.values[:, 0] <= 0)
        training_mask = ~is_sparse if (~is_sparse).sum() > 1 else np.ones_like(is_sparse)
        describer = MapDescriber(features, words)
        neighbours = describer.describe_neighbours(nearest)
        initial = previous.build_initial_layout(features.nouns, neighbours) if previous else None
        som = self.layout.fit(self.embedding, training_mask, initial, on_progress).som
        groups, cell_groups, cell_subgroups = self._build_groups(
            features, words, describer, is_sparse, previous
        )
        rows, columns = som.grid_.positions
        cells = {"row": rows, "column": columns, "group": cell_groups, "subgroup": cell_subgroups}
        nouns = {name: column[som.labels_] for name, column in cells.items()}
        nouns["group"][is_sparse] = nouns["subgroup"][is_sparse] = 0
        secondary_groups = find_secondary_groups(nouns["group"], cell_groups, som, nearest)
        details = {
            "noun": features.nouns,
            "other_groups": [" ".join(map(str, numbers)) for numbers in secondary_groups],
            "sparse": is_sparse,
            "modifiers": describer.modifier_counts,
        }
        self.tables_: NounTables[pa.Table] = NounTables(
            nouns=pa.table(nouns | details, schema=NOUN_SCHEMAS.nouns),
            cells=pa.table(cells | {"distance": compute_u_matrix(som)}, schema=NOUN_SCHEMAS.cells),
            groups=groups,
            neighbours=neighbours,
            estimated_places=NOUN_SCHEMAS.estimated_places.empty_table(),
        )
        self.quality_ = measure_quality(som, vectors, nearest)
        return self

    def _build_groups(
        self,
        features: Features,
        words: DataFrame,
        describer: MapDescriber,
        is_sparse: Array,
        previous: PreviousMap | None,
    ) -> tuple[pa.Table, Array, Array]:
        """Return the `groups` table, and each cell's group number and subgroup number."""
        spellings = words["spelling"][words.index.isin(features.nouns)].to_dict()
        nouns, noun_cells = np.array(features.nouns, object), self.layout.som.labels_
        used_numbers = set(previous.tables.groups["group"].to_pylist() if previous else ())
        tables, levels = [], list[Array]()
        for level, regions in (
            ("group", self.layout.cell_groups_),
            ("subgroup", self.layout.cell_subgroups_),
        ):
            labels = np.where(is_sparse, -1, regions[noun_cells])
            typicality = compute_typicality(
                labels, self.embedding.nearest_, features.context_counts
            )
            order = np.argsort(-typicality, kind="stable")
            is_member = labels == np.arange(regions.max() + 1)[:, None]
            clusters = [nouns[order[row[order]]].tolist() for row in is_member]
            earlier = previous.list_members(level) if previous else {}
            identities = identify_clusters(clusters, spellings, earlier, used_numbers)
            numbers, ids, names = zip(*identities, strict=True)
            first_cells = np.unique(regions, return_index=True)[1]
            columns = {
                "group": numbers,
                "size": is_member.sum(axis=1),
                "nouns": ["、".join(map(spellings.get, c[:_TYPICAL_NOUN_COUNT])) for c in clusters],
                "modifiers": describer.describe_clusters(csr_array(is_member)),
                "id": ids,
                "name": names,
                "parent": levels[0][first_cells] if levels else [None] * len(ids),
            }
            tables.append(
                pa.table(columns, schema=NOUN_SCHEMAS.groups).filter(is_member.any(axis=1))
            )
            levels.append(np.array(numbers)[regions])
        return pa.concat_tables(tables).sort_by("group"), levels[0], levels[1]
