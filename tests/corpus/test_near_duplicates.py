from random import Random

import numpy as np
import pyarrow as pa
import pytest
from blocks import mask_duplicates, write_slice
from helpers import create_table

from semmap_spark.corpus.masks import count_masked
from semmap_spark.corpus.near_duplicates import find_near_duplicates
from semmap_spark.corpus.parsed import ParsedCorpus
from semmap_spark.corpus.signatures import STRONG_QUOTA, compute_signature_keys, find_excess_keys
from semmap_spark.schemas.corpus import SAMPLED_MASKS

_SURNAMES = "佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村 小林 加藤 吉田 山田 松本 井上 木村 森 林"
_GIVEN_NAMES = "太郎 花子 一郎 健 翔太 美咲 陽子 大輔 さくら 愛 直樹 恵 拓也 裕子 和也"
_TOPICS = "経済 音楽 料理 旅行 教育 医療 環境 映画 健康 住宅 農業 宇宙"
_HEADS = "問題 文化 産業 政策 技術 情報 研究 市場 雑誌 制度"
SURNAMES, GIVEN_NAMES = _SURNAMES.split(), _GIVEN_NAMES.split()
NOUNS = [topic + head for topic in _TOPICS.split() for head in _HEADS.split()]


def fill_template(template, count):
    random = Random(0)
    return {
        template.format(
            *random.sample(NOUNS, 2),
            number=random.randint(1, 99_999),
            name=random.choice(SURNAMES) + random.choice(GIVEN_NAMES),
        )
        for _ in range(count)
    }


def count_kept(parser, lines, corpus_size=0):
    sentences, _, words, mentions = parser.analyze_text("\n".join(lines))
    keys, indices = compute_signature_keys(sentences, words, mentions)
    is_excess = np.isin(keys, find_excess_keys(keys, corpus_size))
    return len(sentences) - len(set(indices[is_excess]))


@pytest.mark.parametrize(
    "template",
    [
        "第{number}回でカジノを取り上げた。",
        "{name}さんは{number}円の賞金をカジノに持ち込んで話題になりました。",
        "{name}は{0}の記事でカジノを取り上げた。",
        "{0}が好きな読者のために、編集部は人気のカジノと{1}を特集で取り上げた。",
    ],
)
def test_at_most_two_percent_of_template_sentences_are_kept(parser, template):
    assert 1 <= count_kept(parser, fill_template(template, 2000)) <= 40


@pytest.mark.parametrize(
    "template", ["{name}は首を振った。", "私は{0}が好きです。", "{number}円です。"]
)
def test_short_common_sentences_are_all_kept(parser, template):
    lines = fill_template(template, 300)
    assert count_kept(parser, lines) == len(lines)


def test_quota_of_short_sentences_grows_with_corpus_size(parser):
    lines = fill_template("第{number}回でカジノを取り上げた。", 100)
    assert (count_kept(parser, lines), count_kept(parser, lines, 20_000_000)) == (12, 60)


def test_kept_sentences_are_independent_of_slices_and_need_no_shuffle(spark, parser, tmp_path):
    lines = sorted(fill_template("編集部は{number}件の人気カジノを特集で取り上げた。", 60))
    old = write_slice(parser, tmp_path / "old", {0: [*lines[:10], "猫が鳴く。"]}, {1: ["abc"]})
    new = write_slice(parser, tmp_path / "new", {2: lines[5:40]}, {3: lines[40:]})
    fresh = write_slice(parser, tmp_path / "fresh", {0: ["猫が鳴く。", *lines[::-1], *lines[5:10]]})

    def list_hashes(blocks):
        for block in blocks:
            yield block.sentences.take(block.mentions["sentence"].unique()).select(["hash"])

    def deduplicate_slices(name, *slices):
        duplicates = mask_duplicates(spark, tmp_path / name, slices, [0, 1, 2, 3])
        masks = create_table(tmp_path / name / "near", SAMPLED_MASKS)
        near_duplicates = find_near_duplicates(ParsedCorpus(spark, slices, [duplicates]), 61, masks)
        summary = count_masked(duplicates), near_duplicates
        corpus = ParsedCorpus(spark, slices, [duplicates, masks])
        frame = corpus.map_blocks(list_hashes, pa.schema({"hash": pa.int64()}))
        assert "hashpartitioning" not in frame._jdf.queryExecution().executedPlan().toString()
        return summary, sorted(frame.collect()), corpus.compute_mask_checksums()

    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "1")
    try:
        summary, kept, checksums = deduplicate_slices("a", old, new)
        assert (summary, kept) == deduplicate_slices("b", fresh)[:2]
        assert checksums[0] != deduplicate_slices("c", old)[2][0]  # so stored counts are stale
    finally:
        spark.conf.unset("spark.sql.autoBroadcastJoinThreshold")
    duplicate_count, near_duplicates = summary
    assert len(kept) == STRONG_QUOTA + 1 and duplicate_count == 5
    assert near_duplicates.count == 60 - STRONG_QUOTA
    assert len(near_duplicates.samples) == 5 and set(near_duplicates.samples) < set(lines)
