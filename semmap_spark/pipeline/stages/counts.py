"""The stages from parsed blocks to exact counts and the vocabulary."""

from collections import Counter
from dataclasses import dataclass, replace

from semmap_spark.corpus.counting import CountShards, count_corpus
from semmap_spark.corpus.masks import count_masked
from semmap_spark.corpus.near_duplicates import find_near_duplicates
from semmap_spark.corpus.parsing import SENTENCES
from semmap_spark.corpus.vocabulary import select_phrases, select_vocabulary
from semmap_spark.errors import SemmapError
from semmap_spark.japanese.morphology.spelling import Normalizer
from semmap_spark.pipeline.declaration import Cost, StageContext, StageSpec
from semmap_spark.pipeline.outputs import StageOutputs
from semmap_spark.pipeline.stages.parse import ParseSummary, open_corpus
from semmap_spark.readers.sources import Listing
from semmap_spark.schemas import corpus as schemas
from semmap_spark.schemas.documents import ENCODING
from semmap_spark.schemas.records import LONG_WORDS, NEAR_DUPLICATES, CorpusSummary, DropSummary
from semmap_spark.storage.stages import compute_fingerprint

_PHRASE_POOL_FACTOR = 5  # times verbs.max_candidates; most pairs are later rejected as phrases


@dataclass(frozen=True)
class CountedSlices:
    directories: list[str]
    mask_checksums: list[int]
    rules_fingerprint: str


def summarize_corpus(outputs: StageOutputs, listing: Listing) -> CorpusSummary:
    summary = outputs.stages["duplicates"].read_metadata(CorpusSummary)
    parse = outputs.stages["parse"].read_metadata(ParseSummary)
    return replace(
        summary,
        files=len(listing.sources) - parse.unreadable_count,
        files_skipped=dict(Counter(listing.skipped) + Counter(unreadable=parse.unreadable_count)),
        encodings=dict(sorted(Counter(parse.encodings.values()).items())),
    )


def open_shards(context: StageContext) -> CountShards:
    return CountShards(context.workspace.spark, context.inputs.stages["counts"].tables["shards"])


def _build_duplicates(context: StageContext) -> CorpusSummary:
    corpus = open_corpus(context)
    dropped = corpus.summarize_notes()
    dropped.pop(ENCODING, None)
    sentence_count = dropped.pop(SENTENCES, DropSummary(0, [])).count
    if long_word_count := sum(corpus.sum_by_slice(lambda table: table["long_words"].to_numpy())):
        dropped[LONG_WORDS] = DropSummary(long_word_count, [])
    duplicate_count = count_masked(context.inputs.stages["parse"].tables["masks"])
    kept_count = sentence_count - duplicate_count
    if context.settings.input.drop_near_duplicates:
        near_duplicates = find_near_duplicates(corpus, kept_count, context.output.tables["masks"])
        kept_count -= near_duplicates.count
        dropped |= {NEAR_DUPLICATES: near_duplicates} if near_duplicates.count else {}
    else:
        context.output.tables["masks"].write(schemas.SAMPLED_MASKS.empty_table())
    return CorpusSummary(kept_count, duplicate_count, dropped)


def _build_counts(context: StageContext) -> CountedSlices:
    """Add to stored counts of a prefix of the slices, if those still hold, or count all slices."""
    corpus, duplicates = open_corpus(context), context.inputs.stages["duplicates"]
    sentence_count = duplicates.read_metadata(CorpusSummary).sentences
    slices = context.inputs.stages["parse"].manifest.references
    checksums = corpus.compute_mask_checksums()
    rules = compute_fingerprint(corpus.headword_rules, corpus.blocked_terms)
    previous, new_slices = None, corpus.slices
    for stage in context.workspace.store.list_stages(COUNTS):
        counted = stage.read_metadata(CountedSlices)
        shards, size = CountShards(corpus.spark, stage.tables["shards"]), len(counted.directories)
        is_prefix = counted == CountedSlices(slices[:size], checksums[:size], rules)
        if is_prefix and size < len(slices) and shards.has_capacity(sentence_count):
            previous, new_slices = shards, corpus.slices[size:]
    output = context.output.tables["shards"]
    count_corpus(replace(corpus, slices=new_slices), sentence_count, output, previous)
    return CountedSlices(slices, checksums, rules)


def _build_vocabulary(context: StageContext) -> None:
    words, verbs, parameters = context.settings.words, context.settings.verbs, context.parameters
    shards, normalizer = open_shards(context), Normalizer(parameters.dictionary.value)
    listed_words = [*(parameters.noun_list or ()), *(parameters.verb_list or ())]
    forms = [form for word in listed_words for form in normalizer.list_forms(word)]
    vocabulary = select_vocabulary(shards, forms, words.min_frequency, words.max_words)
    if not len(vocabulary):
        raise SemmapError(
            f"No word occurs {words.min_frequency} times. Give more text, or lower "
            "words.min_frequency (as --preset small does)."
        )
    context.output.tables["words"].write(vocabulary)
    max_phrases = _PHRASE_POOL_FACTOR * verbs.max_candidates
    phrases = select_phrases(shards, vocabulary, verbs.min_frequency, max_phrases)
    context.output.tables["phrases"].write(phrases)


DUPLICATES = StageSpec(
    name="duplicates",
    version=3,
    half="spark",
    description="Finding near-duplicates",
    inputs=("parse",),
    settings=("input.drop_near_duplicates",),
    outputs={"masks": schemas.SAMPLED_MASKS},
    build=_build_duplicates,
    cost=Cost(time=0.08, shuffle=0.14),
)
COUNTS = StageSpec(
    name="counts",
    version=5,
    half="spark",
    description="Counting words and pairs",
    inputs=("parse", "duplicates", "headwords"),
    parameters=("blocked_terms",),
    outputs={"shards": schemas.COUNT_SHARDS},
    build=_build_counts,
    cost=Cost(time=0.11, storage=0.14, shuffle=0.65, bounded_gb=0.35),
)
VOCABULARY = StageSpec(
    name="vocabulary",
    version=3,
    half="spark",
    description="Selecting the vocabulary",
    inputs=("counts",),
    settings=(
        *("words.min_frequency", "words.max_words"),
        *("verbs.min_frequency", "verbs.max_candidates"),
    ),
    parameters=("dictionary", "noun_list", "verb_list"),
    outputs={"words": schemas.VOCABULARY, "phrases": schemas.PHRASES},
    build=_build_vocabulary,
    cost=Cost(time=0.01, shuffle=0.01, bounded_core_seconds=10),
)
