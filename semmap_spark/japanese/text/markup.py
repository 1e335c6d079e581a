"""Masking markup, labels and fillers, and repairing misencoded characters.

Every rule preserves the length of the text, so offsets into the result are offsets into the
original. Later steps treat MASK as an invisible character that belongs to its sentence.
"""

import html
import re
from collections.abc import Callable

from semmap_spark.japanese.text.scripts import MASK

type _Replacer = Callable[[re.Match[str]], str]

_HIRAGANA, _KATAKANA, _KANJI = "ぁ-ゖ", "ァ-ヺ", "々㐀-鿿"
_JAPANESE = f"{_HIRAGANA}{_KATAKANA}ー{_KANJI}"
_PARTICLES = "がをにへのはもとでや"
_EMOJI = "☀-☄★☆☔☕☝☹-☼♡♥♩-♬⚡✊-✌✨❄❗❣❤⭐\U0001f300-\U0001faff"
_URL = r"[!#-&*-;=?-Z_a-z~]+"
_BLOCK_TAG = re.compile(r"<(?:br|hr|/(?:p|div|li|t[dhr]|d[dt]|h\d|title|blockquote))\b", re.I)


def _mask(match: re.Match[str], replacement: str = "") -> str:
    return replacement.ljust(len(match[0]), MASK)


def _get_next_character(match: re.Match[str]) -> str:
    return match.string[match.end() : match.end() + 1] or "\n"


def _precedes_hiragana(match: re.Match[str]) -> bool:
    return "ぁ" <= _get_next_character(match) <= "ゖ"


def _replace_tag(match: re.Match[str]) -> str:
    return _mask(match, "。" if _BLOCK_TAG.match(match[0]) else "")


def _replace_url(match: re.Match[str]) -> str:
    """A URL that a particle follows needs a noun in its position."""
    return _mask(match, "URL" if _get_next_character(match) in _PARTICLES else "")


def _replace_list_number(match: re.Match[str]) -> str:
    """A number that starts an item separates it from the previous one."""
    return MASK if _precedes_hiragana(match) else "…"


def _replace_emoji(match: re.Match[str]) -> str:
    """An emoji ends a sentence, unless it is next to a particle: ケーキ🍰を, 猫が🐱鳴く."""
    before, after = match.string[match.start() - 1], _get_next_character(match)
    is_after_word = before.isalnum() and before not in _PARTICLES
    is_after_predicate = "ぁ" <= before <= "ゖ" and after != "っ"
    return _mask(match, "！" * (is_after_word and (is_after_predicate or after not in _PARTICLES)))


def _replace_spaced_text(match: re.Match[str]) -> str:
    return match[0] if match[0].isascii() else match[0].replace(match[0][0], MASK)


def _replace_label(match: re.Match[str]) -> str:
    return _mask(match, "\n")


def _unite_rules(*rules: tuple[str, str, _Replacer]) -> tuple[str, _Replacer]:
    """Return one rule for (first character's class, rest, replacer) triples without groups.

    Scanning for a class takes ten times as long as scanning for a literal.
    """
    classes = "".join(first for first, _, _ in rules)
    branches = "|".join(f"(?<=[{first}])({rest})" for first, rest, _ in rules)
    return f"[{classes}](?:{branches})", lambda match: rules[(match.lastindex or 1) - 1][2](match)


# Each pattern starts with a literal or a character class, which `re` scans for quickly. The text
# has a leading newline, so "\n" matches the start of every line.
_RULES: list[tuple[str, str | _Replacer]] = [
    # OCR output with a space after every character.
    (r" (?:\S ){3,}", _replace_spaced_text),
    (r"　(?:\S　){3,}", _replace_spaced_text),
    # HTML, with ruby readings and footnote marks.
    (
        r"<(?:(rt|rp|sup)>[^<\n]*</\1|!--.{0,500}?--|/?[A-Za-z]\w{0,20}(?: [^<>\n]{0,500})?/?)>",
        _replace_tag,
    ),
    (r"&#?\w{2,8};", lambda match: _mask(match, html.unescape(match[0]))),
    # Markdown links and citation marks.
    (r"\[(?:\d[\d ,–-]{0,20}|[注※*^][^]\n]{0,8}|要\w{2,4}|[A-Z][^]\n]{0,30}\d{4}\w?)\]", _mask),
    (r"［\d[\d ，,－-]{0,20}］", _mask),
    (r"\[(?=[^][\n]{0,200}\]\()", _mask),
    (r"\]\([^ ()\n]{0,500}\)", _mask),
    (rf"https?://{_URL}", _replace_url),
    (rf"@(?<![!-~]@)[0-9A-Z_a-z]+(?![!-~{_HIRAGANA}])[:：]?", _mask),
    (r"#(?<=[\s。！!]#)\w+(?=\s)", _mask),
    # Headings, bullets, and speaker labels such as 田中：, ○山田委員 and 【司会】.
    (
        rf"\n(?:(?:#+|[>*+-]|\d{{1,2}}[.)]) +|[^\s、。：:「をはが]{{1,12}}+[：:](?![\d:/])"
        rf"|[○◯][^\s、。]{{1,30}}　|【[^】\n]{{1,20}}】(?![{_PARTICLES}]))",
        _replace_label,
    ),
    _unite_rules(
        # Emphasis, and footnote marks after a word.
        (
            "*`_~※¹²³⁰-⁹",
            rf"(?<=[*`_~])[*`_~]+|(?<=[*※])(?<=[{_JAPANESE}].)\d+|(?<=[*`])"
            rf"|(?<=[{_JAPANESE}。][¹²³⁰-⁹])[¹²³⁰-⁹]*",
            _mask,
        ),
        ("①-⒛⓫-⓿❶-➓㉑-㉟", "", _replace_list_number),
        (_EMOJI, rf"[{_EMOJI}\u200d\ufe0f]*", _replace_emoji),
        (
            "(（wｗ",
            rf"(?<=[{_HIRAGANA}ー].)(?:(?<=[wｗ])[wｗ]*(?![!-~{_PARTICLES}])"
            rf"|(?<=[(（])(?:[笑泣汗涙]|[^\w\n)）]*[\^＾´∀ω▽≧;][^\n)）{_JAPANESE}]{{0,8}})[)）])",
            _replace_emoji,
        ),
        # A dash for the long vowel: デ－タ.
        (
            r"\-－−‐―—─",
            rf"(?<=[ァ-ヂツ-ヲヴ].)(?![-－―—─0-9A-Za-z０-９{_KANJI}])",
            lambda _: "ー",
        ),
    ),
    # Old kana: 買つた, なつて, but not 持つため, 一つたりとも or かつて.
    (
        rf"つ(?<=[{_KANJI}あいかがしだちなはまもやよらわゐ]つ)(?<![一二三四五六七八九幾且]つ)"
        r"(?:(?=た(?![めびえわへはぐ]|くさ|な[いくさ]))|(?=て)(?<![^分向助か]かつ))",
        "っ",
    ),
    # Fillers after a particle, and hesitations.
    (r"ですね(?:(?<=[をがにはへでて]ですね)[、，,]|(?<=[をがに]ですね)(?=\w))", _mask),
    (r"ね(?<=[をがにはへ]ね)[、，,]", _mask),
    (rf"え(?<![^\s、。「{_PARTICLES}]え)(?:ー+っ?と?|[えっ]と)[、，, ]", _mask),
]
_COMPILED_RULES = [(re.compile(pattern), replacement) for pattern, replacement in _RULES]


def mask_markup(text: str) -> str:
    """Return `text` with the rules applied. The length does not change."""
    text = f"\n{text}\n"
    for pattern, replacement in _COMPILED_RULES:
        text = pattern.sub(replacement, text)
    return text[1:-1]
