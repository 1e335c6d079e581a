"""The table of groups and subgroups, with names, and numbers and ids that outlast a run."""

from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import count

import numpy as np
from scipy.spatial import KDTree

from semmap_spark.nouns.som import SelfOrganizingMap
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.sparse import Neighbours
from semmap_spark.schemas.nouns import NAME_SEPARATOR, GroupIdentity

_VOTING_NEIGHBOURS = 8
_MIN_SECONDARY_VOTE_SHARE = 0.25
_MAX_SECONDARY_DISTANCE = 2.1  # in cells
_MIN_INHERITANCE_DICE = 0.5
_NAME_WORD_COUNT, _ID_LENGTH = 3, 10


def identify_clusters(
    clusters: Sequence[Sequence[str]],
    spellings: Mapping[str, str],
    previous: Mapping[GroupIdentity, Sequence[str]],
    used_numbers: set[int],
) -> list[GroupIdentity]:
    """Return an identity for each of the `clusters`, which list their most typical nouns first.

    A cluster inherits from the `previous` one with the highest Dice coefficient, if that is at
    least 0.5, and keeps its name while it has the nouns in the name. Any other cluster takes the
    lowest number outside `used_numbers`, to which that number is added.
    """
    indices = {noun: index for index, nouns in enumerate(clusters) for noun in nouns}
    matches = [
        (2 * overlap / (len(nouns) + len(clusters[index])), index, identity)
        for identity, nouns in previous.items()
        for index, overlap in Counter(indices[noun] for noun in nouns if noun in indices).items()
    ]
    inherited: dict[int, GroupIdentity] = {}
    for dice, index, identity in sorted(matches, reverse=True):
        if dice >= _MIN_INHERITANCE_DICE and identity not in inherited.values():
            inherited.setdefault(index, identity)
    identities, free_numbers = [], (n for n in count(1) if n not in used_numbers)
    for index, nouns in enumerate(clusters):
        words = [spellings[noun] for noun in nouns]
        name = NAME_SEPARATOR.join(words[:_NAME_WORD_COUNT])
        if index not in inherited:
            used_numbers.add(number := next(free_numbers))
            digest = sha256(repr((number, sorted(nouns))).encode()).hexdigest()
            identities.append(GroupIdentity(number, digest[:_ID_LENGTH], name))
        elif set(inherited[index].name.split(NAME_SEPARATOR)) <= set(words):
            identities.append(inherited[index])
        else:
            identities.append(inherited[index]._replace(name=name))
    return identities


def find_secondary_groups(
    groups: Array, cell_groups: Array, som: SelfOrganizingMap, nearest: Neighbours
) -> list[list[int]]:
    """Return each noun's other groups: those near its cell with many of its neighbours' votes."""
    centres = som.grid_.centres
    nearby_cells = KDTree(centres).query_ball_point(centres[som.labels_], _MAX_SECONDARY_DISTANCE)
    secondary_groups = []
    for group, cells, neighbours, similarities in zip(groups, nearby_cells, *nearest, strict=True):
        voters = slice(_VOTING_NEIGHBOURS)
        votes = np.bincount(groups[neighbours[voters]], similarities[voters])
        supported = np.flatnonzero(votes > _MIN_SECONDARY_VOTE_SHARE * votes.sum())
        candidates = np.intersect1d(supported, cell_groups[cells]).tolist()
        secondary_groups.append([other for other in candidates if group and other != group])
    return secondary_groups


def compute_typicality(labels: Array, nearest: Neighbours, context_counts: Array) -> Array:
    """Return each noun's weighted in-degree within its cluster × ln(1 + context count)²."""
    neighbours, similarities = (array[:, :_VOTING_NEIGHBOURS] for array in nearest)
    weights = similarities * (labels[neighbours] == labels[:, None])
    in_degrees = np.bincount(neighbours.ravel(), weights.ravel(), len(labels))
    typicality: Array = (in_degrees + 1e-3) * np.log1p(context_counts) ** 2
    return typicality
