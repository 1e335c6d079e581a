"""The stages that select each word's strongest pairs and fetch their example sentences."""

from dataclasses import dataclass

import numpy as np

from semmap_spark.corpus.collocations import NO_EXAMPLE, PairQuotas, fetch_rare_words, rank_pairs
from semmap_spark.corpus.examples import fetch_examples
from semmap_spark.corpus.serialization import iter_cells
from semmap_spark.numeric.arrays import compute_cap
from semmap_spark.pipeline.declaration import Cost, StageContext, StageSpec
from semmap_spark.pipeline.stages.counts import open_shards
from semmap_spark.pipeline.stages.parse import open_corpus
from semmap_spark.schemas import corpus as schemas

_PAIRS_PER_OCCURRENCE = 2
_LARGE_FAMILY_COUNT = 4  # of a noun
_TARGET_EXAMPLE_BUDGET = 400_000  # for all mapped nouns and target verbs
_MAX_TARGET_EXAMPLES = 200
_OTHER_WORD_EXAMPLES = 2  # for each family


@dataclass(frozen=True)
class CollocationLimits:
    pairs_of_each_kind: int


def _build_collocations(context: StageContext) -> CollocationLimits:
    words, nouns = context.settings.words, context.settings.nouns
    vocabulary = context.inputs.load_vocabulary()
    frequencies = vocabulary["count"].to_numpy()
    is_noun = vocabulary.index.isin(context.inputs.list_targets("noun_targets"))
    is_verb = vocabulary.index.isin(context.inputs.list_targets("verb_targets"))
    is_target = is_noun | is_verb
    max_pairs = compute_cap(
        frequencies[is_target] * _PAIRS_PER_OCCURRENCE / _LARGE_FAMILY_COUNT,
        words.max_pairs / _LARGE_FAMILY_COUNT,
        nouns.max_contexts,
    )
    verb_examples = compute_cap(
        frequencies[is_target], _TARGET_EXAMPLE_BUDGET, _MAX_TARGET_EXAMPLES
    )
    noun_examples = min(verb_examples // _LARGE_FAMILY_COUNT + 1, words.collocations)
    examples = np.select([is_verb, is_noun], [verb_examples, noun_examples], _OTHER_WORD_EXAMPLES)
    quotas = PairQuotas(
        hashes=vocabulary["hash"].to_numpy(),
        frequencies=frequencies,
        min_counts=np.select([is_noun, is_verb], [nouns.min_count, 1], words.min_count),
        kept_counts=np.maximum(is_target * max_pairs, words.collocations),
        listed_counts=np.maximum(examples, words.collocations),
        example_counts=examples,
    )
    shards, tables = open_shards(context), context.output.tables
    rank_pairs(shards, quotas, tables["pairs"])
    fetch_rare_words(shards, tables["pairs"], quotas.hashes, tables["words"])
    return CollocationLimits(max_pairs)


def _build_examples(context: StageContext) -> None:
    pairs = iter_cells(
        context.inputs.stages["collocations"].tables["pairs"].iter_batches(), "pairs"
    )
    keys = np.concatenate([batch["example"].to_numpy() for batch in pairs])
    file_names = context.parameters.listing.value.get_citation_names()
    output = context.output.tables["examples"]
    fetch_examples(open_corpus(context), keys[keys != NO_EXAMPLE], file_names, output)


COLLOCATIONS = StageSpec(
    name="collocations",
    version=2,
    half="spark",
    description="Ranking collocations",
    inputs=("counts", "vocabulary", "noun_targets", "verb_targets"),
    settings=("words", "nouns.min_count", "nouns.max_contexts"),
    outputs={"pairs": schemas.COLLOCATION_BLOCKS, "words": schemas.RARE_WORD_BLOCKS},
    build=_build_collocations,
    cost=Cost(time=0.02, shuffle=0.15, bounded_gb=0.1),
)
EXAMPLES = StageSpec(
    name="examples",
    version=3,
    half="spark",
    description="Fetching examples",
    inputs=("parse", "duplicates", "headwords", "collocations"),
    parameters=("listing", "blocked_terms"),
    outputs={"examples": schemas.EXAMPLE_BLOCKS},
    build=_build_examples,
    cost=Cost(time=0.07, bounded_core_seconds=10, bounded_gb=0.1),
)
