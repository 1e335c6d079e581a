"""Smaller and larger corpora made from a real one. The larger ones are synthetic."""

import re
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pyarrow as pa

from semmap_spark.japanese.text.scripts import encode_text
from semmap_spark.japanese.text.sentences import MAX_SENTENCE_LENGTH, split_sentences

BATCH_SIZE = 10_000
_NOUN = re.compile(r"(?<![一-鿿])([一-鿿]{1,3})(?=[のをにがはで])")
_SENTENCE_START = re.compile(r"(?:^|(?<=。))(?=[^\n」])", re.MULTILINE)
_SWAPPED, _COINED = 0.5, 0.02
_DUPLICATE_RATIO = 0.46  # with six copies, and the corpus's own duplicates
_TEMPLATES = (
    "{}の最新情報を毎日お届けする会員サービスに{}円で登録できます。",
    "{}を購入したお客様から{}件の口コミと評価が寄せられています。",
    "{}に関する記事の一覧から第{}ページの検索結果を表示しています。",
)


def read_texts(corpus: Path):
    for path in sorted(path for path in corpus.rglob("*") if path.is_file()):
        with pa.input_stream(str(path)) as stream:
            yield stream.read().decode()


@cache
def sample_batches(corpus, count=1_000_000):
    """Return batches of consecutive distinct sentences, sampled from the whole corpus."""
    distinct = {}
    for text in read_texts(corpus):
        spans = split_sentences(encode_text(text + "\n")).tolist()
        distinct |= {
            text[start:end]: None for start, end in spans if end - start <= MAX_SENTENCE_LENGTH
        }
    lines = list(distinct)
    batches = [lines[first : first + BATCH_SIZE] for first in range(0, len(lines), BATCH_SIZE)]
    return Random(0).sample(batches, min(len(batches), count // BATCH_SIZE))


def _write_text(path: Path, text: str):
    path.parent.mkdir(parents=True, exist_ok=True)
    with pa.output_stream(str(path)) as stream:
        stream.write(text.encode())


def sample_corpus(corpus: Path, directory: Path, share: float):
    """The first lines of every file."""
    for number, text in enumerate(read_texts(corpus)):
        _write_text(
            directory / f"{number}.txt.zst", text[: text.rfind("\n", 0, int(share * len(text))) + 1]
        )


def synthesize_copies(corpus: Path, directory: Path, copies: int, seed: int = 0, share: float = 1):
    """Copies in which half the nouns are swapped and some are joined into new compounds.

    Every sentence gains a modifier, so words and pairs grow with each copy. Lines of the original
    are inserted until 30% of the whole are duplicates, and so is a template in every 100 lines.
    """
    random = np.random.default_rng(seed)
    for number, text in enumerate(read_texts(corpus)):
        text = text[: int(share * len(text))]
        originals = np.array(text.split("\n"), object)
        pieces = _NOUN.split(_SENTENCE_START.sub("〓の", text))
        pieces = re.split("\0", "\0".join(pieces).replace("〓", "\0〓\0"))
        nouns = np.array(pieces[1::2], object)
        is_added = nouns == "〓"
        real = nouns[~is_added]
        for copy in range(copies):
            draws = random.random(len(nouns))
            drawn = np.where(is_added | (draws < _SWAPPED), random.choice(real, len(nouns)), nouns)
            drawn[draws < _COINED] += random.choice(real, (draws < _COINED).sum())
            pieces[1::2] = drawn.tolist()
            lines = "".join(pieces).split("\n")
            fillers = random.choice(real, len(lines) // 100)
            lines += [_TEMPLATES[i % len(_TEMPLATES)].format(w, i) for i, w in enumerate(fillers)]
            lines += random.choice(originals, int(_DUPLICATE_RATIO * len(originals))).tolist()
            random.shuffle(lines)
            _write_text(directory / f"synthetic-{seed}-{number}-{copy}.txt.zst", "\n".join(lines))
