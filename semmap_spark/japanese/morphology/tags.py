"""Tables that map Sudachi's tags and function words to the token attributes that kernels read."""

from enum import IntEnum
from functools import cache

from semmap_spark.schemas.relations import VerbFeature


class Role(IntEnum):
    """A token's coarse part of speech. Kernels compare ranges, so the order matters."""

    NOUN = 0
    NAME = 1
    PRONOUN = 2
    NUMBER = 3
    ADJECTIVAL = 4  # the stem of a な-adjective
    PREFIX = 5
    SUFFIX = 6
    ADJECTIVE = 7
    VERB = 8
    ADVERB = 9
    OTHER = 10
    CASE = 11
    FOCUS = 12
    CONJUNCTIVE = 13
    FINAL = 14
    AUXILIARY = 15
    COMMA = 16
    STOP = 17
    CLOSE = 18
    END = 19
    OPEN = 20
    SYMBOL = 21


class Form(IntEnum):
    NONE = 0
    STEM = 1
    CONTINUATIVE = 2
    ADNOMINAL = 3
    TERMINAL = 4
    OTHER = 5


class Trait(IntEnum):
    """Bits of a token's `traits`."""

    ADJECTIVAL = 1 << 0  # can take な
    TEMPORAL = 1 << 1  # a noun that can stand as an adverb
    BOUND = 1 << 2  # a suffix, inflected or not
    HONORIFIC = 1 << 3
    PLURAL = 1 << 4
    TITLE = 1 << 5
    LIGHT = 1 << 6  # makes a verb of a noun
    SYNTACTIC = 1 << 7  # as V2, always an auxiliary
    ASPECTUAL = 1 << 8  # as V2, an auxiliary in some compounds
    COPULA = 1 << 9
    PAST = 1 << 10
    TE = 1 << 11
    NEGATIVE = 1 << 12
    DEGREE = 1 << 13
    TEKI = 1 << 14
    COORDINATOR = 1 << 15
    FRAGMENT = 1 << 16  # part of an unknown word
    ADNOMINAL_NA = 1 << 17  # 大きな
    ASPECT = 1 << 18  # an auxiliary after て
    NOMINAL_V1 = 1 << 19  # a verb's continuative form that Sudachi took for a noun
    MANNER = 1 << 20  # に or と, which make an adverb
    COMITATIVE = 1 << 21  # after と, no conjunct: と一緒に
    PURPOSE = 1 << 22  # ために is a conjunction
    SEQUEL = 1 << 23  # それで is a conjunction
    COMPARING = 1 << 24  # after と, neither a conjunct nor a companion: と同時に
    VERBAL = 1 << 25  # a noun that takes する
    VERBAL_SUFFIX = 1 << 26  # 中 in 販売中
    PREFIXED = 1 << 27  # a noun listed with its honorific prefix: ご利用
    POLITE_AUXILIARY = 1 << 28  # ください in ご記入ください
    INCHOATIVE = 1 << 29  # なる
    INCHOATIVE_COMPLEMENT = 1 << 30  # お世話になる is no honorific of 世話する
    ATTACHED = 1 << 31  # never starts a bunsetsu
    KATAKANA = 1 << 32  # a noun that ends in katakana
    LIST_MARK = 1 << 33  # ・
    QUANTITY = 1 << 34  # a noun that counts the preceding one: 全員
    APPROXIMATOR = 1 << 35  # 約 in 約300人
    ORDINAL_UNIT = 1 << 36  # after a number, a date or a rank and not a quantity
    NOMINAL_PREFIX = 1 << 37  # a noun that Sudachi takes for a prefix before a number
    PERFORMANCE = 1 << 38  # 行う
    PATH = 1 << 39  # an object of 行く
    TRANSFER = 1 << 40  # a verb of a compound particle that also has a literal use
    LOCATION = 1 << 41  # a noun after which において is literal
    MEANS = 1 << 42  # a noun after which をもって is a particle
    FROZEN_ADVERB = 1 << 43  # 引き続き, 思い切って
    ITERATIVE_ADVERB = 1 << 44  # 繰り返し, an adverb only directly before a word
    FROZEN_NEGATIVE = 1 << 45  # 思いがけない
    MODAL = 1 << 46  # the verb in かもしれない and なければならない
    NUMBER_SEPARATOR = 1 << 47  # in 1,200 and 2.5
    POLITE = 1 << 48  # ます
    SPACE = 1 << 49
    CLASSICAL_NEGATIVE = 1 << 50  # ず and ぬ


_ROLES = {
    "名詞": Role.NOUN,
    "名詞 固有名詞": Role.NAME,
    "名詞 数詞": Role.NUMBER,
    "名詞 助動詞語幹": Role.AUXILIARY,
    "代名詞": Role.PRONOUN,
    "形状詞": Role.ADJECTIVAL,
    "形状詞 助動詞語幹": Role.AUXILIARY,
    "接頭辞": Role.PREFIX,
    "接尾辞": Role.SUFFIX,
    "接尾辞 形容詞的": Role.ADJECTIVE,
    "接尾辞 動詞的": Role.VERB,
    "形容詞": Role.ADJECTIVE,
    "動詞": Role.VERB,
    "副詞": Role.ADVERB,
    "助詞": Role.FINAL,
    "助詞 格助詞": Role.CASE,
    "助詞 係助詞": Role.FOCUS,
    "助詞 副助詞": Role.FOCUS,
    "助詞 接続助詞": Role.CONJUNCTIVE,
    "助動詞": Role.AUXILIARY,
    "補助記号": Role.SYMBOL,
    "補助記号 読点": Role.COMMA,
    "補助記号 句点": Role.STOP,
    "補助記号 括弧開": Role.OPEN,
    "補助記号 括弧閉": Role.CLOSE,
    "記号": Role.NAME,
    "空白": Role.SYMBOL,
}
_FORMS = {
    "*": Form.NONE,
    "語幹": Form.STEM,
    "連用形": Form.CONTINUATIVE,
    "連体形": Form.ADNOMINAL,
    "終止形": Form.TERMINAL,
}
_TAG_TRAITS = {
    Trait.ADJECTIVAL: {"形状詞", "形状詞可能", "サ変形状詞可能", "形状詞的"},
    Trait.VERBAL: {"サ変可能", "サ変形状詞可能"},
    Trait.TEMPORAL: {"副詞可能"},
    Trait.SPACE: {"空白"},
    Trait.BOUND: {"接尾辞"},
    Trait.MANNER: {"連用形-ニ", "連用形-ト"},
}

SYNTACTIC_V2 = (
    "始める 続ける 終える 終わる 過ぎる 得る 兼ねる 捲る そびれる あぐねる 為さる 下さる 給う "
    "申す 申し上げる 致す 遊ばす 奉る 居る 頂く 願う 候う 出来る"
)
ASPECTUAL_V2 = "出す 掛ける 合う 切る 直す 尽くす 抜く 通す 忘れる 損なう 損ねる 慣れる 飽きる"
# The lexical compounds whose V2 is otherwise always syntactic.
LEXICALIZED_COMPOUNDS = {
    "通り過ぎる",
    "行き過ぎる",
    "吹き過ぎる",
    "勝ち得る",
    "見兼ねる",
    "待ち兼ねる",
}
_FORM_FEATURES = {
    "命令形": VerbFeature.IMPERATIVE.value,
    "意志推量形": VerbFeature.VOLITIONAL.value,
}


@cache
def read_tags(tags: tuple[str, ...]) -> tuple[int, int, int, int]:
    """Return the Role, Form, Trait bits and VerbFeature bits of a Sudachi part of speech."""
    role = _ROLES.get(" ".join(tags[:2]), _ROLES.get(tags[0], Role.OTHER))
    form = _FORMS.get(tags[5].partition("-")[0], Form.OTHER)
    traits = sum(trait for trait, names in _TAG_TRAITS.items() if names.intersection(tags))
    return role.value, form.value, traits, _FORM_FEATURES.get(tags[5], 0)
