"""Every stage of a run, in order. The Spark half comes first.

The halves run concurrently, so the order gives the driver work early. It also bounds the driver's
memory: no stage that loads the pair counts runs beside another such stage, or beside `vectors`.
"""

from semmap_spark.pipeline.stages import (
    collocations,
    concordance,
    counts,
    headwords,
    noun_senses,
    nouns,
    parse,
    taxonomy,
    verbs,
)

STAGES = (
    parse.PARSE,
    counts.DUPLICATES,
    concordance.SUBCORPORA,
    headwords.HEADWORDS,
    counts.COUNTS,
    counts.VOCABULARY,
    nouns.NOUN_TARGETS,
    noun_senses.NOUN_OCCURRENCES,
    verbs.VERB_TARGETS,
    taxonomy.PATTERNS,
    collocations.COLLOCATIONS,
    nouns.OVERLAPS,
    verbs.OCCURRENCES,
    verbs.CONTEXTS,
    collocations.EXAMPLES,
    concordance.CONCORDANCE,
    noun_senses.NOUN_SENSES,
    nouns.MAP,
    taxonomy.HYPERNYMS,
    verbs.VECTORS,
    verbs.SENSES,
)
