"""The verbs and phrases that get vectors, and the sampling rate of their occurrences."""

import numpy as np
import pyarrow as pa
from pandas import DataFrame, concat

from semmap_spark.numeric.arrays import compute_cap
from semmap_spark.numeric.association import compute_log_dice
from semmap_spark.schemas.kinds import FORMAL_NOUNS, Kind
from semmap_spark.schemas.relations import LABELS, Relation, attach_particle
from semmap_spark.schemas.verbs import EXPRESSION_SCHEMA, PHRASE, WORD, Expression

_MIN_LOG_DICE = 6.0
_MIN_PARTNER_SHARE = 0.05  # of the dependent's occurrences: 有利にする has a low logDice


def list_expressions(
    vocabulary: DataFrame,
    verbs: DataFrame,
    phrases: DataFrame,
    targets: list[str],
    *,
    min_count: int,
    max_candidates: int,
    max_occurrences: int,
    max_occurrences_each: int,
) -> pa.Table:
    """Return verbs and then phrases, with `EXPRESSION_SCHEMA`.

    `verbs` comes from `analyse_verbs`. The table has all `targets`, and up to `max_candidates`
    verbs with `min_count` occurrences and as many phrases. The sampling rates yield at most
    `max_occurrences_each` for an expression and `max_occurrences` in all, passives included.
    """
    frequent = verbs["count"][verbs["count"] >= min_count].nlargest(max_candidates)
    verbs = verbs[verbs.index.isin([*frequent.index, *targets])]
    words = verbs[["spelling", "reading", "v1", "v2", "offered"]].assign(
        frequency=verbs["count"],
        kind=WORD,
        verb=vocabulary.index.get_indexer(verbs.index),
        relation=0,
        partner=0,
        transitivity=verbs["objects"] / verbs["count"],
        motion=verbs["paths"] / verbs["count"],
    )
    phrases = _select_phrases(vocabulary, phrases[phrases["head"].isin(words.index)])
    phrases = phrases.head(max_candidates).sort_index()
    phrases = phrases[
        ~phrases.index.isin(words.index) & ~phrases["spelling"].isin(words["spelling"])
    ].assign(kind=PHRASE, reading="", v1="", v2="", offered=True, transitivity=0.0, motion=0.0)
    table = concat([words, phrases]) if len(phrases) else words
    totals = table["frequency"] + verbs["shifted"].reindex(table.index, fill_value=0)
    cap = compute_cap(totals.to_numpy(), max_occurrences, max_occurrences_each)
    table = table.assign(
        expression=table.index,
        rate=np.minimum(1, cap / totals),
        target=table.index.isin(targets),
    )
    return pa.table({name: table[name] for name in EXPRESSION_SCHEMA.names}, EXPRESSION_SCHEMA)


def list_records(expressions: DataFrame) -> list[Expression]:
    """Return the rows of the expression table as records."""
    return list(
        map(Expression, *(expressions[n].tolist() for n in Expression._fields), strict=True)
    )


def _select_phrases(vocabulary: DataFrame, pairs: DataFrame) -> DataFrame:
    """Return the strongly associated adjacent `pairs` of a noun or adverb and a verb."""
    pairs = pairs[~pairs["dependent"].isin(FORMAL_NOUNS)]
    verb, partner = (vocabulary.index.get_indexer(pairs[side]) for side in ("head", "dependent"))
    frequency, spelling = vocabulary["count"].to_numpy(), vocabulary["spelling"].to_numpy()
    labels = [LABELS[relation] for relation in pairs["relation"]]

    def join_phrases(dependents: list[str], heads: list[str]) -> list[str]:
        return [
            attach_particle(dependent, label) + head
            for dependent, label, head in zip(dependents, labels, heads, strict=True)
        ]

    count = pairs["adjacent"].to_numpy()
    table = DataFrame(
        {
            "spelling": join_phrases(spelling[partner], spelling[verb]),
            "frequency": count,
            "verb": verb,
            "relation": pairs["relation"].to_numpy(),
            "partner": partner,
        },
        join_phrases(pairs["dependent"], pairs["head"]),
    )
    is_noun = vocabulary["kind"].to_numpy()[partner] == Kind.NOUN
    is_associated = compute_log_dice(count, frequency[verb], frequency[partner]) > _MIN_LOG_DICE
    is_associated |= count > _MIN_PARTNER_SHARE * frequency[partner]
    # 散歩をする is 散歩する.
    is_light = (pairs["head"] == "為る") & (
        vocabulary.index.get_indexer(pairs["dependent"] + "する") >= 0
    )
    is_eligible = is_noun | (table["relation"] == Relation.ADVERB)
    table = table[~is_light.to_numpy() & is_eligible & is_associated]
    return table[~table.index.duplicated()]
