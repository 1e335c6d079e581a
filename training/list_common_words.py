"""Print japanese/data/common-words.txt from directories of modern text, one for each genre."""

import sys
from collections import Counter
from compression import zstd
from itertools import batched
from pathlib import Path

import numpy as np

from semmap_spark.japanese.parser import Parser
from semmap_spark.schemas.kinds import Kind

WORD_COUNT = 9000
LINE_STRIDE, LINES_PER_BATCH = 3, 5000


def count_spellings(parser: Parser, directory: Path) -> Counter[str]:
    counts = Counter[str]()
    for path in sorted(directory.glob("*.zst")):
        lines = zstd.decompress(path.read_bytes()).decode().splitlines()[::LINE_STRIDE]
        for batch in batched(lines, LINES_PER_BATCH, strict=False):
            _, _, words, mentions = parser.analyze_text("\n".join(batch))
            rows = np.append(mentions["word"], mentions["base"])
            items = words.take(rows[rows > 0])
            items = items.filter(~np.isin(items["kind"], [Kind.NAME, Kind.NUMBER]))
            counts.update(items["spelling"].to_pylist())
    return counts


if __name__ == "__main__":
    parser, scores = Parser(), Counter[str]()
    for directory in sys.argv[1:]:
        counts = count_spellings(parser, Path(directory))
        total = counts.total()
        for spelling, count in counts.items():
            scores[spelling] += (count / total) ** 0.5  # the root favours words of every genre
    print(*sorted(spelling for spelling, _ in scores.most_common(WORD_COUNT)), sep="\n")
