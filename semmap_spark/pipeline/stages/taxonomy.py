"""The stages that find broader and narrower nouns."""

from semmap_spark.corpus.patterns import count_patterns
from semmap_spark.nouns.hypernyms import HypernymExtractor
from semmap_spark.pipeline.declaration import Cost, StageContext, StageSpec
from semmap_spark.pipeline.stages.parse import open_corpus
from semmap_spark.schemas.kinds import FORMAL_NOUNS, Kind
from semmap_spark.schemas.taxonomy import PATTERN_COUNTS, TAXONOMY


def _list_common_nouns(context: StageContext) -> list[str]:
    vocabulary = context.inputs.load_vocabulary()
    return sorted(set(vocabulary.index[vocabulary["kind"] == Kind.NOUN]) - FORMAL_NOUNS)


def _build_patterns(context: StageContext) -> None:
    file_names = context.parameters.listing.value.get_citation_names()
    counts = count_patterns(open_corpus(context), _list_common_nouns(context), file_names)
    context.output.tables["patterns"].write(counts)


def _build_taxonomy(context: StageContext) -> None:
    counts = context.inputs.load_counts()
    patterns = context.inputs.read_table("patterns", "patterns")
    extractor = HypernymExtractor().fit(counts, _list_common_nouns(context), patterns)
    context.output.tables["taxonomy"].write(extractor.taxonomy_)


PATTERNS = StageSpec(
    name="patterns",
    version=1,
    half="spark",
    description="Matching lexical patterns",
    inputs=("parse", "duplicates", "headwords", "vocabulary"),
    parameters=("listing", "blocked_terms"),
    outputs={"patterns": PATTERN_COUNTS},
    build=_build_patterns,
    cost=Cost(time=0.08, shuffle=0.02),
)
HYPERNYMS = StageSpec(
    name="taxonomy",
    version=2,
    half="driver",
    description="Finding broader and narrower nouns",
    inputs=("vocabulary", "collocations", "patterns"),
    outputs={"taxonomy": TAXONOMY},
    build=_build_taxonomy,
    cost=Cost(bounded_core_seconds=5),
)
