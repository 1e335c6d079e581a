import pytest
from gensim.models import KeyedVectors

from semmap_spark.schemas.verbs import VERB_SCHEMAS
from semmap_spark.verbs.staged import StagedThesaurusBuilder
from semmap_spark.verbs.thesaurus import ThesaurusBuilder


@pytest.mark.parametrize("synonym_count", [1, 2])
def test_fit_lists_exactly_synonym_count(toy_corpus, synonym_count):
    synonyms = ThesaurusBuilder(synonym_count=synonym_count).fit(*toy_corpus).tables_.synonyms
    assert synonyms["relation"].to_pylist().count("synonym") == synonym_count


@pytest.mark.parametrize("builder", [ThesaurusBuilder(), StagedThesaurusBuilder()], ids=repr)
def test_fit_returns_declared_schemas_and_reports_progress(toy_corpus, builder):
    reports = []
    builder.fit(*toy_corpus, lambda *report: reports.append(report))
    assert [table.schema for table in builder.tables_] == list(VERB_SCHEMAS)
    assert reports == [(1, 1)]


def test_run_separates_senses_with_distinct_arguments(results):
    senses = results.verb("打ち込む").senses
    hammering, devoting = (
        next(sense for sense in senses if noun in [argument.word for argument in sense.arguments])
        for noun in ("釘", "研究")
    )
    assert hammering is not devoting
    assert "叩き込む" in [synonym.word for synonym in hammering.synonyms]
    assert "専念する" in [synonym.word for synonym in devoting.synonyms]
    assert sum(sense.share for sense in senses) == pytest.approx(1, abs=0.01)
    assert len(results.verb("叩き込む").senses) == 1


def test_gensim_loads_published_vectors(results):
    vectors = KeyedVectors.load_word2vec_format(str(results.folder / "vectors.bin"), binary=True)
    assert vectors.similarity("没頭する", "専念する") > vectors.similarity("没頭する", "叩き込む")
