import pytest

from semmap_spark.results.history import SENSE_MODEL
from semmap_spark.senses import tagger as tagger_module
from semmap_spark.senses.tagger import SenseTagger


@pytest.fixture(scope="module")
def tagger(results, parser):
    return SenseTagger(results.folder / SENSE_MODEL, parser)


def test_tagging_an_example_returns_its_sense(tagger, results):
    verbs = results.table("verbs")["verb"].to_pylist()
    for word in [*verbs, "気持ち", "観点"]:
        for sense in (results.verb if word in verbs else results.noun)(word).senses:
            assert sense.examples
            for tagged in tagger.tag_lines(example.text for example in sense.examples):
                assert [item.sense for item in tagged if item.word == word] == [sense.number]


@pytest.mark.parametrize("batch_size", [1, 1000])
def test_offsets_count_code_points_in_each_line(tagger, monkeypatch, batch_size):
    monkeypatch.setattr(tagger_module, "_CHARACTERS_PER_BATCH", batch_size)
    lines = ["", "𠮷田が来た。　杭が地面に打ち込まれた。", "no verbs", "研究に打込み、釘を打ち込む"]
    tagged = list(tagger.tag_lines(lines))
    surfaces = [
        [line[item.start : item.end] for item in items]
        for line, items in zip(lines, tagged, strict=True)
    ]
    assert surfaces == [[], ["打ち込ま"], [], ["打込み", "打ち込む"]]
    assert tagged[1][0].sense == tagged[3][1].sense != tagged[3][0].sense
