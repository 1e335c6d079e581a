"""Building the estimators from the settings. No other module tests for the method "paper"."""

from dataclasses import replace

from semmap_spark.nouns.clustering import MapClustering
from semmap_spark.nouns.embedding import GraphEmbedding, JaccardEmbedding
from semmap_spark.nouns.layout import MapLayout
from semmap_spark.nouns.mapper import NounMapper
from semmap_spark.nouns.online_som import OnlineSelfOrganizingMap
from semmap_spark.nouns.som import SelfOrganizingMap
from semmap_spark.senses.substitutes import SubstituteModel
from semmap_spark.settings import Settings
from semmap_spark.verbs.staged import StagedThesaurusBuilder
from semmap_spark.verbs.thesaurus import ThesaurusBuilder
from semmap_spark.verbs.word2vec import JointEmbedder, Word2VecEmbedder

_PAPER = "paper"


def build_noun_featurizer(settings: Settings) -> NounMapper:
    """Return a mapper for `build_features` and the join, which no layout setting affects."""
    nouns = settings.nouns
    return NounMapper(
        embedding=JaccardEmbedding() if nouns.method == _PAPER else GraphEmbedding(),
        min_pair_count=nouns.min_count,
        use_other_contexts=nouns.contexts,
        use_kanji=nouns.contexts and nouns.method != _PAPER,
    )


def build_noun_mapper(settings: Settings) -> NounMapper:
    nouns, is_paper = settings.nouns, settings.nouns.method == _PAPER
    som_class = OnlineSelfOrganizingMap if is_paper else SelfOrganizingMap
    return replace(
        build_noun_featurizer(settings),
        embedding=JaccardEmbedding() if is_paper else GraphEmbedding(random_state=nouns.seed),
        layout=MapLayout(
            som=som_class(grid_side=nouns.grid or None, random_state=nouns.seed),
            clustering=MapClustering(group_count=nouns.groups or None, random_state=nouns.seed),
            initializes_som=not is_paper,
        ),
        min_context_count=nouns.min_contexts,
    )


def build_verb_embedder(settings: Settings) -> Word2VecEmbedder:
    verbs = settings.verbs
    return (Word2VecEmbedder if verbs.method == _PAPER else JointEmbedder)(
        dimensions=verbs.dimensions,
        epochs=verbs.epochs,
        learning_rate=verbs.learning_rate,
        subsample=verbs.subsample,
        window=verbs.window,
        workers=verbs.workers,
        random_state=verbs.seed,
    )


def build_substitute_model(settings: Settings) -> SubstituteModel | None:
    verbs = settings.verbs
    return None if verbs.method == _PAPER else SubstituteModel(random_state=verbs.seed)


def build_thesaurus_builder(settings: Settings) -> StagedThesaurusBuilder | ThesaurusBuilder:
    verbs = settings.verbs
    if verbs.method == _PAPER:
        return StagedThesaurusBuilder(
            clustering=verbs.clustering, restarts=verbs.restarts, random_state=verbs.seed
        )
    return ThesaurusBuilder(synonym_count=verbs.synonyms, random_state=verbs.seed)
