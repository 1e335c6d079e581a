"""An earlier map, from which the next one takes its layout and the identities of its groups."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from pandas import Index

from semmap_spark.nouns.clustering import UNLABELLED
from semmap_spark.nouns.layout import InitialLayout
from semmap_spark.numeric.grid import HexGrid
from semmap_spark.schemas.nouns import GroupIdentity, NounTables

# A SOM cannot leave the layout that it starts from, so that must suit the new data.
_MIN_NOUN_OVERLAP, _MIN_NEIGHBOUR_OVERLAP = 0.9, 0.6


@dataclass(frozen=True)
class PreviousMap:
    """With neither flag, only the numbers, ids and names of similar groups are inherited."""

    tables: NounTables[pa.Table]
    keeps_layout: bool = True
    keeps_groups: bool = True

    def compute_overlap(self, nouns: list[str]) -> float:
        """Return the number of shared nouns, divided by the size of the larger map."""
        earlier = self.tables.nouns["noun"].to_pylist()
        return len(set(earlier) & set(nouns)) / max(len(earlier), len(nouns))

    def build_initial_layout(self, nouns: list[str], neighbours: pa.Table) -> InitialLayout | None:
        """Return the earlier points and labels of `nouns`, whose new table is `neighbours`."""
        if not self.keeps_layout:
            return None
        earlier, grid = self.tables.nouns, HexGrid(round(len(self.tables.cells) ** 0.5))
        indices = Index(earlier["noun"].to_pylist()).get_indexer(nouns)
        rows, columns, groups, subgroups = (
            earlier[name].to_numpy()[indices] for name in ("row", "column", "group", "subgroup")
        )
        points = grid.unit_centres[rows * grid.side + columns]
        is_old = (indices >= 0) & (groups > 0)
        is_outdated = (
            not subgroups.any()  # as in release 0.1.0
            or self.compute_overlap(nouns) < _MIN_NOUN_OVERLAP
            or self._compute_neighbour_overlap(neighbours) < _MIN_NEIGHBOUR_OVERLAP
        )
        is_seed = is_old & (self.keeps_groups and not is_outdated)
        return InitialLayout(
            np.where(is_old[:, None], points, np.nan),
            np.where(is_seed, groups, UNLABELLED),
            np.where(is_seed, subgroups, UNLABELLED),
            is_outdated,
        )

    def _compute_neighbour_overlap(self, neighbours: pa.Table) -> float:
        """Return the share of the pairs in `neighbours` that the earlier map has too."""
        keys = ["noun", "other"]
        shared = neighbours.select(keys).join(
            self.tables.neighbours.select(keys), keys, join_type="left semi"
        )
        return len(shared) / max(len(neighbours), 1)

    def list_members(self, level: str) -> dict[GroupIdentity, list[str]]:
        """Return the nouns of each cluster. `level` is the column "group" or "subgroup"."""
        members, nouns = defaultdict(list), self.tables.nouns
        for noun, number in zip(nouns["noun"].to_pylist(), nouns[level].to_pylist(), strict=True):
            members[number].append(noun)
        rows = self.tables.groups.select(GroupIdentity._fields).to_pylist()
        return {GroupIdentity(**row): members[row["group"]] for row in rows if row["id"]}
