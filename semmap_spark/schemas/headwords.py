"""A user's rules for merging, splitting and excluding headwords."""

from dataclasses import dataclass
from typing import NamedTuple


class HeadwordRule(NamedTuple):
    """Count the matching occurrences of `word` under `headword`, or exclude them if it is ""."""

    word: str
    spelling: str  # "" matches any
    reading: str  # in hiragana; "" matches any
    headword: str

    def __str__(self) -> str:
        conditions = "、".join(filter(None, (self.spelling, self.reading)))
        return f"{self.word}（{conditions}）" if conditions else self.word


@dataclass(frozen=True)
class HeadwordTable:
    rules: tuple[HeadwordRule, ...] = ()
