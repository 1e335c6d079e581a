"""The exported tables, as queries on the store."""

from typing import NamedTuple

from semmap_spark.results.taxonomy import TAXONOMY_ORDER
from semmap_spark.schemas.relations import CASES, MODIFIERS, VOICE_CASES, Family

_IS_VERB = "verb IN (SELECT verb FROM verbs)"
# A sense without a position of its own is at its noun's.
_SENSE_POSITION = """coalesce(p.`row`, n.`row`) AS `row`,
    coalesce(p.`column`, n.`column`) AS `column`,
    nullif(coalesce(p.`group`, n.`group`), 0) AS `group`"""
_SENSE_SUBGROUP = "nullif(coalesce(p.subgroup, n.subgroup), 0) AS subgroup"


class PairTable(NamedTuple):
    """The pairs of the mapped nouns or the target verbs, each word's strongest first."""

    family: Family
    columns: tuple[str, str, str]  # the names of the head, relation and dependent
    extra_columns: dict[str, str]  # SQL expressions on `pairs`, by name


MODIFIER_REASON = "iif(struck_out, 'struck out', coalesce(reason, ''))"
PAIR_TABLES = {
    "modifier-counts": PairTable(
        MODIFIERS, ("noun", "relation", "modifier"), {"reason": MODIFIER_REASON}
    ),
    "case-counts": PairTable(CASES, ("verb", "case", "noun"), {}),
    "voice-counts": PairTable(VOICE_CASES, ("verb", "case", "noun"), {}),
}
WORD_COLUMNS = "word", "noun", "verb", "narrower"  # the first of these has a row's headword


def _format_taxonomy_query(side: str, other_side: str) -> str:
    """Return a query for the rows of `taxonomy`, with the columns of `neighbours`."""
    rank = f"row_number() OVER (PARTITION BY {side} ORDER BY {TAXONOMY_ORDER})"
    return f"SELECT {side}, '{other_side}', {rank}, {other_side}, score, '' FROM taxonomy"


QUERIES = {
    "nouns": f"""
        SELECT noun, {_SENSE_POSITION},
            iif(p.`group` != n.`group`, '', other_groups) AS other_groups, spelling,
            count, modifiers, sparse, {_SENSE_SUBGROUP}
        FROM nouns n JOIN words ON word = noun LEFT JOIN (
            SELECT *, row_number() OVER (PARTITION BY verb ORDER BY share DESC, sense) AS rank
            FROM (SELECT verb, sense, share FROM senses)
        ) s ON (verb, rank) = (noun, 1) LEFT JOIN sense_positions p USING (noun, sense)
        ORDER BY 2, 3, noun""",
    "noun-senses": f"""
        SELECT noun, sense, coalesce(share, 1.0) AS share, {_SENSE_POSITION}, {_SENSE_SUBGROUP},
            name, label, id, gloss, count
        FROM nouns n JOIN senses ON verb = noun LEFT JOIN sense_positions p USING (noun, sense)
        ORDER BY noun, sense""",
    "sense-neighbours": """
        SELECT noun, sense, rank, other, spelling, score
        FROM sense_neighbours JOIN words ON word = other ORDER BY noun, sense, rank""",
    "sense-collocations": f"""
        SELECT verb AS noun, sense, rank, "case" AS relation, is_head, noun AS collocate, spelling,
            a.count, round(dice, 2) AS log_dice
        FROM arguments a CROSS JOIN words ON word = noun WHERE NOT {_IS_VERB} ORDER BY 1, 2, 3""",
    "groups": 'SELECT "group", size, nouns, modifiers, id, name FROM "groups" WHERE parent IS NULL',
    "subgroups": """
        SELECT "group" AS subgroup, parent AS "group", size, nouns, modifiers, id, name
        FROM "groups" WHERE parent IS NOT NULL ORDER BY 2, 1""",
    "estimated-places": """
        SELECT noun, "row", "column", "group", subgroup, spelling, count
        FROM estimated_places JOIN words ON word = noun ORDER BY count DESC, noun""",
    "neighbours": f"""
        SELECT noun, relation, rank, other, spelling, score, shared
        FROM (
            SELECT noun, relation, rank, other, score, shared FROM neighbours
            UNION ALL {_format_taxonomy_query("narrower", "broader")}
            UNION ALL {_format_taxonomy_query("broader", "narrower")}
        ) JOIN words ON word = other""",
    "taxonomy": f"""
        SELECT narrower, broader, score, count, patterns, text, source FROM taxonomy
        ORDER BY narrower, {TAXONOMY_ORDER}""",
    "verbs": """
        SELECT verb, spelling, reading, v1, v2, count, senses
        FROM verbs JOIN words ON word = verb
            JOIN (SELECT verb, count(*) AS senses FROM senses GROUP BY verb) USING (verb)
        ORDER BY reading, verb""",
    "senses": f"SELECT * FROM senses WHERE {_IS_VERB} ORDER BY verb, sense",
    "sense-arguments": f"""
        SELECT verb, sense, rank, "case", noun, spelling, a.count, round(dice, 2) AS log_dice
        FROM arguments a CROSS JOIN words ON word = noun WHERE {_IS_VERB} ORDER BY 1, 2, 3""",
    "case-frames": "SELECT * FROM frames ORDER BY verb, sense, rank",
    "examples": "SELECT verb AS word, sense, text, source FROM sense_examples ORDER BY 1, 2, rank",
    "synonyms": """
        SELECT verb, sense, expression, rank, score, kind, relation, spelling, label, confidence,
            evidence
        FROM synonyms WHERE relation != 'unsuitable' ORDER BY verb, rank""",
    "spellings": """
        SELECT w.word, kind, f.spelling, reading, f.count
        FROM forms f CROSS JOIN words w ON id = f.word ORDER BY f.word, f.count DESC, f.spelling""",
    "verb-profiles": "SELECT * FROM profiles ORDER BY verb, count DESC, feature",
    "notices": "SELECT * FROM notices",
}


SUBCORPUS_COUNTS = "subcorpus-counts"  # from the concordance
TABLE_NAMES = (*QUERIES, *PAIR_TABLES, SUBCORPUS_COUNTS)
