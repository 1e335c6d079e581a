"""Corrections to Sudachi's normalised spelling of verbs and adjectives.

Sudachi files words that are pronounced differently under one spelling (ぶち込む under 打ち込む),
and leaves kana spellings apart from their kanji (言いつける). Both corrections follow from the
dictionary alone, so a headword does not depend on the corpus.
"""

import json
import re
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from sudachipy import Dictionary, Morpheme

from semmap_spark.japanese.morphology.dictionary import DictionaryChoice
from semmap_spark.japanese.morphology.kana import get_kanji, to_hiragana
from semmap_spark.storage.cache import ensure_cached

_MIN_READING_LENGTH = 4  # a shorter kana verb is often the potential of another: いえる, なれる
_MAX_SPELLING_RATIO = 2
# Model-labelled: verbs with several kanji spellings in the dictionary, of which one is the norm.
_PREFERRED = (
    "打ち込む 打ち落とす 打ち殺す 追い込む 掻き分ける 駆り集める 攻め落とす 取り付く 引き連れる "
    "読み込む 行き詰まる 突き合わす 置く 詰める 焦げる 終える"
)
# Model-labelled: the kanji of a kana V2 that is ambiguous only as a verb of its own.
_SECOND_VERBS = {
    "かける": "掛ける",
    "つける": "付ける",
    "つく": "付く",
    "なおす": "直す",
    "あう": "合う",
    "なれる": "慣れる",
    "たてる": "立てる",
    "たつ": "立つ",
    "よる": "寄る",
    "おろす": "下ろす",
    "はらう": "払う",
}
_SECOND_VERB = re.compile(
    f"(?<=.[いきぎしちびみりえけげせてねべめれ])(?:{'|'.join(_SECOND_VERBS)})$"
)
# Differences of reading that do not make another word: voicing, gemination, sound changes such as
# いく/ゆく, さびしい/さみしい and はらう/はろう, and historical spelling.
_SOUND_CHANGES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        "[\u3099\u309aっ]": "",
        "ゆ|^よ(?=い$)": "い",
        "いて": "て",
        "い+$": "い",
        "つ": "す",
        "ひ": "み",
        "ふ": "む",
        ".う$": "う",
    }.items()
]


class _Entry(NamedTuple):
    spelling: str
    reading: str
    pronunciation: str  # equal for two entries whose readings differ only by _SOUND_CHANGES
    is_potential: bool
    is_contracted: bool


@dataclass(frozen=True)
class HeadwordIndex:
    variants: dict[str, str]  # by spelling, the headwords that differ from the normalised form
    splits: dict[str, list[str]]  # by normalised form, those headwords
    kanji_verbs: dict[str, list[str]]  # by reading, the headwords that contain kanji

    def find_headword(self, normalized: str, spelling: str, reading: str) -> str:
        """Return the headword of a verb or an adjective, given three of its dictionary forms."""
        if spelling in self.variants:
            return self.variants[spelling]
        homophones = self.kanji_verbs.get(reading, [])
        if normalized in homophones:
            return normalized
        word = _SECOND_VERB.sub(lambda match: _SECOND_VERBS[match[0]], normalized)
        matches = [verb for verb in homophones if get_kanji(normalized) <= get_kanji(verb)]
        if len(matches) == 1 and len(reading) >= _MIN_READING_LENGTH:
            return matches[0]
        default = word if get_kanji(normalized) else normalized
        return next((verb for verb in matches if verb in _PREFERRED.split()), default)


@cache
def load_headword_index(system: str) -> HeadwordIndex:
    """Return the index of the system dictionary `system`. It is built once and cached on disk."""
    choice = DictionaryChoice(system)
    key = blake2b(choice.read_header() + Path(__file__).read_bytes(), digest_size=6).hexdigest()
    path = ensure_cached(
        f"headwords-{key}.json",
        lambda path: path.write_text(json.dumps(asdict(_build_index(choice.open()))), "ascii"),
    )
    return HeadwordIndex(**json.loads(path.read_bytes()))


def _build_index(dictionary: Dictionary) -> HeadwordIndex:
    is_lemma = dictionary.pos_matcher(
        lambda pos: (
            pos[0] in ("動詞", "形容詞") and pos[5] == "終止形-一般" and "文語" not in pos[4]
        )
    )
    entries_by_word: dict[str, list[_Entry]] = defaultdict(list)
    words_by_spelling: dict[str, set[tuple[str, str]]] = defaultdict(set)
    kanji_verbs: dict[str, set[str]] = defaultdict(set)
    for morpheme in filter(is_lemma, dictionary.entries()):
        normalized, entry = morpheme.normalized_form(), _read_entry(morpheme)
        if entry.is_potential:
            continue
        entries_by_word[normalized].append(entry)
        words_by_spelling[entry.spelling].add((normalized, entry.pronunciation))
        if morpheme.part_of_speech()[0] == "動詞" and get_kanji(normalized):
            kanji_verbs[to_hiragana(morpheme.reading_form())].add(normalized)
    tokenizer, splits = dictionary.tokenizer(), defaultdict(list)
    variants: dict[str, str] = {}
    for normalized, entries in entries_by_word.items():
        counts = Counter(entry.pronunciation for entry in entries)
        default = _read_entry(tokenizer.tokenize(normalized + "。")[0]).pronunciation
        if default not in counts:  # Sudachi splits the normalised form
            default = min(entries, key=lambda entry: entry.is_contracted).pronunciation
        for pronunciation in sorted(counts.keys() - {default}):
            group = [
                entry
                for entry in entries
                if entry.pronunciation == pronunciation
                and len(words_by_spelling[entry.spelling]) == 1
                and (entry.is_contracted or not set(entry.spelling) <= set(normalized))
            ]
            # Where Sudachi reads the normalised form in a rare way, the usual way keeps the word.
            is_usual = counts[pronunciation] > _MAX_SPELLING_RATIO * counts[default]
            if group and (group[0].is_contracted or not is_usual):
                headword = _choose_headword(normalized, group)
                variants |= {entry.spelling: headword for entry in group}
                splits[normalized].append(headword)
    return HeadwordIndex(
        variants, dict(splits), {key: sorted(verbs) for key, verbs in kanji_verbs.items()}
    )


def _read_entry(morpheme: Morpheme) -> _Entry:
    lexeme, pos = morpheme.normalized_form_morpheme(), morpheme.part_of_speech()
    reading = morpheme.reading_form()
    # The dictionary regards 突っ込む as a form of 突き込む, and すっごい as a form of 凄い.
    is_contracted = pos[0] == "動詞" and ("ッ" in reading or reading.startswith("ブチ"))
    reading = to_hiragana(reading if is_contracted else lexeme.reading_form())
    pronunciation = normalize("NFD", reading)
    for pattern, replacement in _SOUND_CHANGES:
        pronunciation = pattern.sub(replacement, pronunciation)
    is_potential = pos[4] != lexeme.part_of_speech()[4]
    return _Entry(morpheme.surface(), reading, pronunciation, is_potential, is_contracted)


def _choose_headword(normalized: str, entries: list[_Entry]) -> str:
    """Return a simple word's reading (こうむる) or a compound's fullest spelling (ぶち込む)."""
    reading = min(entry.reading for entry in entries)
    kanji = get_kanji(normalized)
    spellings = [
        entry.spelling
        for entry in entries
        if entry.reading == reading
        and get_kanji(entry.spelling) <= kanji
        and to_hiragana(entry.spelling) == entry.spelling
    ]
    if len(kanji) < 2 or not spellings:
        return reading
    return max(spellings, key=lambda spelling: (len(get_kanji(spelling)), len(spelling), spelling))
