"""The kinds of word."""

from enum import IntEnum


class Kind(IntEnum):
    OTHER = 0
    NOUN = 1
    NAME = 2
    PRONOUN = 3
    NUMBER = 4
    I_ADJECTIVE = 5
    NA_ADJECTIVE = 6
    VERB = 7
    ADVERB = 8


KINDS = tuple(kind.name.lower().replace("_", "-") for kind in Kind)
ENDING_PREFIX = "〜"  # of a verb's ending, which is counted like a word: 〜て居る

# Nouns that mostly do the work of grammar, in Sudachi's normalised spelling.
_FORMAL = (
    "こと 事 物 もの 者 為 所 ところ 時 方 ほう 訳 筈 積もり 侭 通り 内 うち 中 上 下 前 後 間 "
    "他 ほか 外 際 度 頃 程 位 "
    "辺り 自分 自身 一つ 今 場合 以上 以外 様 余り 全て 皆 所為 御陰 奴 人"
)
FORMAL_NOUNS = frozenset(_FORMAL.split())
