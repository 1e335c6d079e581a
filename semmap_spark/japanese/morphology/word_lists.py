"""The closed lists of words that the rules test, in Sudachi's normalised spelling."""

from collections.abc import Iterable

from semmap_spark.japanese.morphology.tags import ASPECTUAL_V2, SYNTACTIC_V2, Role, Trait
from semmap_spark.schemas.relations import LABELS, Relation, VerbFeature


def _index_words(rows: Iterable[tuple[int, Role, str]]) -> dict[tuple[int, str], int]:
    """Return the union of the bits that `rows` give each (role, word)."""
    index: dict[tuple[int, str], int] = {}
    for bit, role, words in rows:
        for word in words.split():
            index[role, word] = index.get((role, word), 0) | int(bit)
    return index


_TIME_UNITS = "年 月 日 時 分 秒 世紀 年度 年代 号 番 位 丁目 章 節 条 項 期 世 代 級 段 次 階 歳"
_VERBAL_SUFFIXES = "中 後 済み 予定 時 可能 次第"
# A verb also matches by its dictionary form as written, which separates いける from 行ける.
WORD_TRAITS = _index_words(
    [
        (Trait.HONORIFIC, Role.PREFIX, "御"),
        (Trait.PLURAL, Role.SUFFIX, "達 等 共"),
        (Trait.TITLE, Role.SUFFIX, "さん 様 君 ちゃん 殿 氏"),
        (Trait.TEKI, Role.SUFFIX, "的"),
        (Trait.LIGHT, Role.VERB, "為る 出来る 致す 為さる"),
        (Trait.SYNTACTIC, Role.VERB, SYNTACTIC_V2),
        (Trait.ASPECTUAL, Role.VERB, ASPECTUAL_V2 + " かける あう なおす なれる"),
        (
            Trait.ASPECT,
            Role.VERB,
            "居る 有る 仕舞う おく 呉れる 下さる 貰う 頂く いらっしゃる 御座る",
        ),
        (Trait.COPULA, Role.AUXILIARY, "だ です なり たり"),
        (Trait.PAST, Role.AUXILIARY, "た"),
        (Trait.NEGATIVE, Role.AUXILIARY, "ない ず"),
        (Trait.NEGATIVE, Role.ADJECTIVE, "無い"),
        (Trait.TE, Role.CONJUNCTIVE, "て で"),
        (Trait.MANNER, Role.CASE, "に と"),
        (Trait.COMITATIVE, Role.NOUN, "一緒 共 一所 諸共"),
        (Trait.COMPARING, Role.NOUN, "同時 同様 反対 逆 別"),
        (Trait.SEQUEL, Role.PRONOUN, "其れ"),
        (Trait.PURPOSE, Role.NOUN, "為 癖 所為"),
        (Trait.DEGREE, Role.FOCUS, "ほど くらい"),
        (Trait.COORDINATOR, Role.FOCUS, "や か だの やら"),
        (Trait.COORDINATOR, Role.CASE, "と"),
        (Trait.COORDINATOR, Role.OTHER, "及び 又 又は 或いは 並びに 若しくは"),
        (Trait.ADNOMINAL_NA, Role.OTHER, "大きな 小さな 可笑しな"),
        (Trait.TRANSFER, Role.VERB, "おく 持つ 取る かける"),
        (Trait.PERFORMANCE, Role.VERB, "行う"),
        (
            Trait.MEANS,
            Role.NOUN,
            "身 書面 文書 所以 故 理由 名 力 方法 態度 言葉 目 眼 もの 物 こと 事 心",
        ),
        (Trait.POLITE_AUXILIARY, Role.VERB, "下さる 頂く 願う 申す 申し上げる"),
        (Trait.INCHOATIVE, Role.VERB, "成る なれる"),
        (
            Trait.INCHOATIVE_COMPLEMENT,
            Role.NOUN,
            "世話 御世話 馳走 御馳走 厄介 迷惑 参考 無沙汰 祭り 御祭り 守り 御守り 仕舞い "
            "御仕舞い 別れ 祝い 御祝い 詫び 揃い 預け 流れ 開き 馴染み 祓い 供え 説教",
        ),
        (Trait.VERBAL_SUFFIX, Role.SUFFIX, _VERBAL_SUFFIXES),
        (Trait.VERBAL_SUFFIX, Role.NOUN, _VERBAL_SUFFIXES),
        (Trait.VERBAL_SUFFIX, Role.ADJECTIVAL, _VERBAL_SUFFIXES),
        (Trait.QUANTITY, Role.NOUN, "一人 二人 一つ 二つ 三つ 全員 全部 全て 数人 数名 一同"),
        (Trait.APPROXIMATOR, Role.PREFIX, "約 計 全 各 総"),
        (Trait.APPROXIMATOR, Role.NOUN, "計 合計 延べ"),
        (Trait.ORDINAL_UNIT, Role.NOUN, _TIME_UNITS),
        (Trait.ORDINAL_UNIT, Role.SUFFIX, _TIME_UNITS + " 目"),
        (Trait.NOMINAL_PREFIX, Role.PREFIX, "本"),
        (Trait.NUMBER_SEPARATOR, Role.COMMA, ","),
        (Trait.NUMBER_SEPARATOR, Role.STOP, "."),
        (Trait.BOUND, Role.VERB, "づける づく だつ"),
        (Trait.POLITE, Role.AUXILIARY, "ます"),
        (Trait.ASPECT, Role.ADJECTIVE, "欲しい"),
        (Trait.LIST_MARK, Role.SYMBOL, "・"),
        (
            Trait.PATH,
            Role.NOUN,
            "道 路 道路 街道 山道 夜道 坂道 小道 坂 通り 往来 廊下 野 山 海 空 町 街 先 先頭 "
            "前 後 後ろ 上 下 中 側 道程 旅 最先端",
        ),
        (
            Trait.LOCATION,
            Role.NOUN,
            "机 卓 棚 床 テーブル 台 椅子 膝 肩 脇 側 "
            "傍ら 横 隅 前 枕元 玄関 手 手元 壁 首 火 念頭",
        ),
        (
            Trait.FROZEN_ADVERB,
            Role.VERB,
            "引き続く ひき続く 差し当たる 取り急ぐ 思い切る 折り入る 押し並べる",
        ),
        (Trait.ITERATIVE_ADVERB, Role.VERB, "繰り返す"),
        (
            Trait.FROZEN_NEGATIVE,
            Role.VERB,
            "思い掛ける 計り知る 計り知れる 居た堪れる 飽き足る "
            "飽き足りる 差し支える つまる くだる たまる 堪る いける すむ",
        ),
        (Trait.MODAL, Role.VERB, "知れる しれる 成る いける"),
        (Trait.CLASSICAL_NEGATIVE, Role.AUXILIARY, "ず"),
    ]
)
WORD_FEATURES = _index_words(
    [
        (VerbFeature.PASSIVE, Role.AUXILIARY, "れる られる る らる"),
        (VerbFeature.CAUSATIVE, Role.AUXILIARY, "せる させる しめる す さす しむ"),
        (VerbFeature.NEGATED, Role.AUXILIARY, "ない ず まい へん"),
        (VerbFeature.NEGATED, Role.ADJECTIVE, "無い"),
        (VerbFeature.PROGRESSIVE, Role.VERB, "居る おる いらっしゃる"),
        (VerbFeature.PROGRESSIVE, Role.AUXILIARY, "てる とる"),
        (VerbFeature.POTENTIAL, Role.VERB, "出来る"),
        (VerbFeature.DESIDERATIVE, Role.AUXILIARY, "たい"),
        (VerbFeature.RESULTATIVE, Role.VERB, "有る"),
        (VerbFeature.TOUGH, Role.ADJECTIVE, "易い 難い 辛い やすい にくい づらい がたい 安い"),
        (VerbFeature.BENEFACTIVE, Role.VERB, "貰う 頂く"),
        (VerbFeature.BENEFACTIVE, Role.ADJECTIVE, "欲しい"),
        (VerbFeature.COMPLETIVE, Role.VERB, "仕舞う"),
        (VerbFeature.COMPLETIVE, Role.AUXILIARY, "ちゃう ちまう"),
        (VerbFeature.PAST, Role.AUXILIARY, "た"),
    ]
)
PARTICLES: dict[tuple[int, str], int] = {
    **{(Role.CASE, LABELS[case]): case for case in range(Relation.NO, Relation.MADE)},
    **{(Role.FOCUS, LABELS[case]): case for case in range(Relation.MADE, Relation.MO + 1)},
    (Role.FOCUS, "就いて"): Relation.NITSUITE,
    (Role.CASE, "にて"): Relation.DE,
}

# A verb, as written, that makes a compound particle with the particle before it: the relation
# that the two make, and whether て must follow. NONE stands for particles too rare to count.
_COMPOUND_PARTICLES = [
    (Relation.NI, Relation.NITSUITE, True, "つい 就い 就 つき 就き 関し"),
    (Relation.NI, Relation.NITSUITE, False, "関する 関し"),
    (Relation.NI, Relation.NIYOTTE, False, "よっ 依っ 因っ 拠っ 由っ より 依り 因り"),
    (Relation.NI, Relation.NONE, False, "よる よれ よら 依る 依れ 因る 拠る すぎ 過ぎ 際し 基づい"),
    (Relation.NI, Relation.NONE, False, "引き続き 引続き ひきつづき 引き続い"),
    (Relation.NI, Relation.NITAISHITE, False, "対し 対する たいし たいする"),
    (Relation.NI, Relation.NIOITE, False, "おい 於い 於 おけ 於け"),
    (Relation.NI, Relation.NITOTTE, True, "とっ"),
    (Relation.NI, Relation.NONE, True, "わたっ 亘っ つれ かけ あたっ したがっ"),
    (Relation.TO, Relation.TOSHITE, True, "し"),
    (Relation.TO, Relation.CONTENT, False, "いう 云う いふ いっ いえ"),
    (Relation.WO, Relation.NONE, True, "もっ 以 以っ めぐっ 通じ"),
]
COMPOUND_PARTICLES = {
    surface: (particle, relation, needs_te)
    for particle, relation, needs_te, surfaces in _COMPOUND_PARTICLES
    for surface in surfaces.split()
}
