"""A run with sub-corpora, for the session fixture `grouped_out`."""

import json

import pytest
from helpers import SMALL, run_semmap

from semmap_spark.corpus import concordance
from semmap_spark.review.rejections import RejectedTexts
from semmap_spark.sample import generate_sentences
from semmap_spark.storage.filesystem import LocalFileSystem

VERB, NEWS, NOVELS = "打ち込む", "directory=news", "directory=novels"
REPEATED = "大工が太い楔を丸太に打ち込んだ。"
PASSIVE, REJECTED = "杭が地面に深く打込まれた。", "職人は朝から銀の鋲を板に打ち込んだ。"
UNPRINTABLE = ["鏨を打ち込むなら a@example.org へ。", "馬鹿野郎が鑿を打ち込んだ。"]
OPTIONS = [*SMALL, "--group-by", "directory", "--group-by", "date"]


def run_grouped(root):
    """The news have metadata and every sentence about research. A rejection precedes the run."""
    sentences = list(generate_sentences())
    news = [text for index, text in enumerate(sentences) if "研究" in text or index % 3 == 0]
    records = [
        {"text": text, "title": f"記事{index}", "timestamp": f"202{index % 2}-05-01", "tags": []}
        for index, text in enumerate([REPEATED, *news])
    ]
    novels = [REPEATED, PASSIVE, REJECTED, *UNPRINTABLE, "犬と猫と犬が走る。", *sentences]
    for name, lines in {"novels/a.txt": novels, "news/b.jsonl": map(json.dumps, records)}.items():
        (path := root / "corpus" / name).parent.mkdir(parents=True)
        path.write_text("\n".join(lines), "utf-8")
    (root / "out").mkdir()
    RejectedTexts(LocalFileSystem(), str(root / "out")).add_text(REJECTED)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(concordance, "_OCCURRENCES_PER_BUCKET", 5000)
        run_semmap("run", root / "corpus", "--out", root / "out", *OPTIONS)
    return root / "out"
