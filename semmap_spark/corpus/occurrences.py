"""The counted occurrences of a block's words, each with the counted pairs that it is part of."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semmap_spark.japanese.analysis import extract_pairs
from semmap_spark.numeric.arrays import Array, get_columns
from semmap_spark.schemas.concordance import LINK
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import VOICES, Relation, Usage, VerbFeature


def list_occurrences(
    words: pa.RecordBatch, mentions: pa.RecordBatch, numbers: Array, is_listed: Array
) -> pa.RecordBatch:
    """Return the columns of OCCURRENCES except `penalty`, with sentences by index in the block.

    `numbers` and `is_listed` have an item for each of `words`. As in the counts, a compound is an
    occurrence of its base too. So mention i has two slots: 2i for its word and 2i + 1 for its base.
    """
    rows = np.stack(get_columns(mentions, "word", "base"), axis=1).ravel()
    sentence, start, end, usage, features = get_columns(
        mentions, "sentence", "start", "end", "use", "features"
    )
    is_shifted = usage == Usage.SHIFTED
    is_counted = (usage == Usage.PLAIN).repeat(2)
    is_counted |= is_shifted.repeat(2) & (words["kind"].to_numpy()[rows] == Kind.VERB)
    is_kept = is_counted & (rows > 0) & is_listed[rows]
    mention, kept_rows = np.flatnonzero(is_kept) // 2, rows[is_kept]
    is_causative = features & VerbFeature.CAUSATIVE.value > 0
    voice = is_shifted * np.where(is_causative, VOICES.index("causative"), VOICES.index("passive"))
    spellings = pc.if_else(pc.equal(words["spelling"], words["word"]), None, words["spelling"])
    columns = {
        "word": numbers[kept_rows].astype(np.int32),
        "sentence": sentence[mention],
        "start": start[mention],
        "end": end[mention],
        "voice": voice[mention].astype(np.int8),
        "spelling": spellings.take(kept_rows),
        "links": _list_links(mentions, rows, is_kept, numbers),
    }
    return pa.record_batch(columns)


def _list_links(
    mentions: pa.RecordBatch, rows: Array, is_kept: Array, numbers: Array
) -> pa.ListArray:
    """Return the LINK items of each kept slot. `rows` has each slot's row of the word table."""
    pairs = extract_pairs(mentions)
    # Conjuncts are counted in both directions; the second pair has its head first in the text.
    is_conjunct = pairs.relation == Relation.CONJUNCT
    is_reversed = is_conjunct & (np.cumsum(is_conjunct) % 2 == 0)
    first, second = pairs.mention, pairs.mention + pairs.span
    head, dependent = np.where(is_reversed, first, second), np.where(is_reversed, second, first)
    head_slots = 2 * head + (rows[2 * head] != pairs.head)
    dependent_slots = 2 * dependent + (rows[2 * dependent] != pairs.dependent)
    slots, partners = np.append(head_slots, dependent_slots), np.append(dependent_slots, head_slots)
    is_head = np.arange(len(slots)) < len(head)
    links = np.flatnonzero(is_kept[slots] & (is_head | ~np.tile(is_conjunct, 2)))
    links = links[np.argsort(slots[links], kind="stable")]
    partners, (start, end) = partners[links], get_columns(mentions, "start", "end")
    columns = (
        np.tile(pairs.relation, 2)[links].astype(np.int8),
        is_head[links],
        numbers[rows[partners]].astype(np.int32),
        start[partners // 2],
        end[partners // 2],
    )
    sizes = np.bincount(slots[links], minlength=len(rows))[is_kept]
    items = pa.StructArray.from_arrays(columns, fields=list(LINK))
    return pa.ListArray.from_arrays(np.append(0, sizes.cumsum()).astype(np.int32), items)
