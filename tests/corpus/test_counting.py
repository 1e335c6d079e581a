"""The distributed counts against plain Python on the same sentences."""

from collections import Counter, defaultdict
from itertools import islice

import numpy as np
import pytest
from blocks import mask_duplicates, write_slice
from helpers import create_table

from semmap_spark.corpus import counting
from semmap_spark.corpus.collocations import PairQuotas, rank_pairs
from semmap_spark.corpus.counting import CountShards, count_corpus
from semmap_spark.corpus.parsed import ParsedCorpus
from semmap_spark.corpus.serialization import concat_cells
from semmap_spark.corpus.vocabulary import select_vocabulary
from semmap_spark.japanese.analysis import extract_pairs
from semmap_spark.sample import generate_sentences
from semmap_spark.schemas.corpus import COLLOCATION_BLOCKS, COUNT_SHARDS
from semmap_spark.schemas.relations import MODIFIERS, Relation

LINES = [*islice(generate_sentences(), 0, None, 5), *islice(generate_sentences(), 0, None, 15)]


def write_files(parser, directory, lines, files):
    blocks = ({file: lines[index :: len(files)]} for index, file in enumerate(files))
    return write_slice(parser, directory, *blocks)


def count_slices(spark, directory, slices, previous=None):
    """Count all `slices`, or add the last one to the `previous` counts."""
    masks = [mask_duplicates(spark, directory, slices, range(8))]
    corpus = ParsedCorpus(spark, slices[-1:] if previous else slices, masks)
    count_corpus(corpus, len(LINES), table := create_table(directory / "n", COUNT_SHARDS), previous)
    return CountShards(spark, table)


@pytest.fixture(scope="module")
def expected(parser):
    analysis = parser.analyze_text("\n".join(set(LINES)))
    words, pairs = analysis.words["word"].to_pylist(), extract_pairs(analysis.mentions)
    return Counter((words[h], r, words[d]) for h, r, d in zip(*pairs[:3], strict=True))


@pytest.fixture(scope="module", params=[(1, 10**6), (7, 150)], ids=["whole", "partitioned"])
def shards(request, spark, parser, tmp_path_factory):
    directory, (part_count, shard_size) = tmp_path_factory.mktemp("counts"), request.param
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "_SENTENCES_PER_SHARD", shard_size)
        return count_slices(
            spark, directory, [write_files(parser, directory, LINES, range(part_count))]
        )


@pytest.fixture(scope="module")
def vocabulary(shards):
    return select_vocabulary(shards, [], 1, 10_000).to_pandas().set_index("hash")


def name_pairs(pairs, vocabulary):
    heads, dependents = (vocabulary["word"][pairs[s].to_pylist()] for s in ("head", "dependent"))
    triples = zip(heads, pairs["relation"].to_pylist(), dependents, strict=True)
    return dict(zip(triples, pairs["count"].to_pylist(), strict=True))


def test_pairs_are_counted_exactly(shards, vocabulary, expected):
    pairs = concat_cells(shards.table.read()["pairs"])
    assert len(pairs) == len(expected) and name_pairs(pairs, vocabulary) == expected


def test_incremental_counts_equal_fresh_counts(spark, parser, tmp_path):
    old = write_files(parser, tmp_path / "old", LINES[::2], [0])
    new = write_files(parser, tmp_path / "new", LINES, range(1, 6))
    previous = count_slices(spark, tmp_path / "previous", [old])
    incremental = count_slices(spark, tmp_path / "incremental", [old, new], previous)
    fresh = count_slices(spark, tmp_path / "fresh", [new])
    for name, keys in (("pairs", ["head", "relation", "dependent"]), ("words", ["word"])):
        actual, expected = (
            concat_cells(shards.table.read()[name]).sort_by([(key, "ascending") for key in keys])
            for shards in (incremental, fresh)
        )
        assert len(actual) > 100 and actual.equals(expected)


def test_vocabulary_sums_each_words_pairs(vocabulary, expected):
    modifiers = Counter(head for head, relation, _ in expected if MODIFIERS.contains(relation))
    objects = Counter()
    for (head, relation, _), count in expected.items():
        objects[head] += count * (relation == Relation.WO)
    by_word = vocabulary.set_index("word")
    assert +Counter(by_word["modifiers"].to_dict()) == modifiers
    assert +Counter(by_word["objects"].to_dict()) == +objects
    assert by_word["spelling"]["林檎"] == "りんご"


def test_vocabulary_has_the_most_frequent_and_the_listed_words(shards, vocabulary):
    ranked = vocabulary.sort_values(["count", "word"], ascending=[False, True])["word"].tolist()
    selected = select_vocabulary(shards, [ranked[-1], ranked[0], "無い語"], 2, 30)
    assert selected["word"].to_pylist() == sorted([*ranked[:30], ranked[-1]])


def test_each_word_keeps_its_strongest_pairs(shards, vocabulary, expected, tmp_path):
    frequency = vocabulary.set_index("word")["count"]
    limits = (np.full(len(vocabulary), limit) for limit in (1, 2, 2, 1))
    quotas = PairQuotas(vocabulary.index.to_numpy(), frequency.to_numpy(), *limits)
    rank_pairs(shards, quotas, table := create_table(tmp_path / "pairs", COLLOCATION_BLOCKS))
    kept = name_pairs(concat_cells(table.read()["pairs"]), vocabulary)
    assert kept.items() < expected.items()

    def select_strongest(pairs):
        scores = defaultdict(list)
        for (head, relation, dependent), count in pairs.items():
            if relation == Relation.NO:
                scores[head].append(count / (frequency[head] + frequency[dependent]))
        return {head: sorted(values)[-2:] for head, values in scores.items()}

    assert select_strongest(kept) == select_strongest(expected)
