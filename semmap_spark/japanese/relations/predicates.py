"""Deciding which mentions are verbs, and their voice, aspect, polarity and mood."""

from semmap_spark.japanese.morphology.retagging import has_trait, use_verb_entry
from semmap_spark.japanese.morphology.tags import Form, Role, Trait
from semmap_spark.japanese.relations.mentions import CitationForm, find_word_start, is_nominal
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.jit import inline_kernel
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation, VerbFeature

# Kernels cannot read IntFlag members, so the masks are plain integers.
_FORM_FEATURES = int(VerbFeature.POTENTIAL | VerbFeature.IMPERATIVE | VerbFeature.VOLITIONAL)
_POTENTIAL, _NEGATED = int(VerbFeature.POTENTIAL), int(VerbFeature.NEGATED)
_HUMBLE = int(VerbFeature.CAUSATIVE | VerbFeature.BENEFACTIVE)
_MAX_OBJECT_DISTANCE = 8  # mentions
# Bit sets of the cases that a mention's dependents have.
OBJECT_CASE, _GENITIVE_CASE = 1 << Relation.WO, 1 << Relation.NO
_GOAL_CASES = 1 << Relation.NI | 1 << Relation.HE
_ARGUMENT_CASES = _GOAL_CASES | 1 << Relation.GA | 1 << Relation.DE | 1 << Relation.KARA


@inline_kernel
def compute_verb_features(tokens: Array, mention: Record) -> int:
    """Return the VerbFeature bits of the verb and the auxiliaries that directly follow it."""
    verb = tokens[mention["tail_start"] - 1]
    features = verb["features"]
    if mention["citation"] != CitationForm.SURU:
        features &= _FORM_FEATURES & ~(_POTENTIAL * has_trait(verb, Trait.LIGHT))
    for index in range(mention["tail_start"], mention["tail_end"]):
        token = tokens[index]
        if has_trait(token, Trait.MODAL) and token["role"] == Role.AUXILIARY:
            return int(features ^ _NEGATED)  # 読まなければならない is affirmative
        is_connective = has_trait(token, Trait.TE) or token["role"] == Role.FOCUS
        is_connective |= (
            token["role"] == Role.CONJUNCTIVE
            and index + 1 < mention["tail_end"]
            and has_trait(tokens[index + 1], Trait.MODAL)
        )
        is_predicate = token["role"] in (Role.VERB, Role.ADJECTIVE, Role.AUXILIARY)
        if has_trait(token, Trait.COPULA | Trait.COORDINATOR) or not (
            is_predicate or is_connective
        ):
            break
        features |= token["features"]
    if features & _HUMBLE == _HUMBLE:
        features &= ~_HUMBLE  # 送らせていただく has the case frame of 送る
    return int(features)


@inline_kernel
def convert_verbal_noun(
    tokens: Array, mention: Record, last: int, cases: int, entries: Array
) -> None:
    """Make a verb of a noun that has arguments: 容疑者を逮捕。, 税率を引き上げ、, 商品を販売中だ.

    `last` indexes the mention's last word, and `cases` is the bit set of its dependents' cases.
    """
    end, has_object = mention["end"], cases & OBJECT_CASE
    has_suffix = end - mention["start"] > 1 and has_trait(tokens[end - 1], Trait.VERBAL_SUFFIX)
    noun = tokens[end - 1 - has_suffix]
    if not (has_trait(noun, Trait.VERBAL) or (noun["verb_row"] and has_object)):
        return
    is_bare, is_final = last < mention["tail_start"], mention["head"] < 0
    # Headlines end in 逮捕へ or 逮捕か.
    is_headline = is_final and last == mention["tail_start"]
    is_headline &= tokens[last]["particle"] == Relation.HE or tokens[last]["role"] != Role.AUXILIARY
    if has_object:
        is_verb = is_bare or is_headline or tokens[last]["particle"] == Relation.NO
        is_verb |= has_suffix or (noun["verb_row"] and not has_trait(noun, Trait.NOMINAL_V1))
    else:
        ends_clause = Role.COMMA <= tokens[last + 1]["role"] <= Role.END
        is_verb = ends_clause and (
            is_bare or (is_headline and tokens[last]["particle"] == Relation.HE)
        )
        is_verb &= cases & _ARGUMENT_CASES > 0 and not cases & _GENITIVE_CASE
    if not is_verb:
        return
    if noun["verb_row"] and not has_trait(noun, Trait.VERBAL):
        use_verb_entry(noun, entries)
    mention["kind"], mention["end"] = Kind.VERB, end - has_suffix
    mention["start"] = find_word_start(tokens, mention["start"], mention["end"] - 1)
    mention["base_start"] = mention["base_end"] = 0
    mention["citation"] = CitationForm.LEMMA if noun["role"] == Role.VERB else CitationForm.SURU


@inline_kernel
def disambiguate_verb(
    tokens: Array, mentions: Array, index: int, cases: int, entries: Array
) -> None:
    """Choose between 行く and 行う for 行った, and between 通う and 通る for 通った."""
    verb = tokens[mentions[index]["end"] - 1]
    if not verb["verb_row"]:
        return
    if has_trait(verb, Trait.PERFORMANCE):
        is_other = _has_destination(tokens, mentions, index, cases)
    elif entries[verb["verb_row"]]["traits"] & Trait.PERFORMANCE:
        is_other = bool(cases & OBJECT_CASE) or (
            not cases & _GOAL_CASES and _modifies_action(tokens, mentions, index)
        )
        is_other &= not _has_destination(tokens, mentions, index, cases)
    else:
        is_other = bool(cases & OBJECT_CASE)
    if is_other:
        use_verb_entry(verb, entries)


@inline_kernel
def _has_destination(tokens: Array, mentions: Array, verb: int, cases: int) -> bool:
    """Return whether mention `verb` has a direction (へ), a path (道を) or a purpose (買いに)."""
    for index in range(max(0, verb - _MAX_OBJECT_DISTANCE), verb):
        dependent = mentions[index]
        particle = tokens[dependent["tail_start"]]["particle"]
        is_path = particle == Relation.WO and has_trait(tokens[dependent["end"] - 1], Trait.PATH)
        is_purpose = particle == Relation.NI and dependent["kind"] == Kind.VERB
        if dependent["head"] == verb and (is_path or is_purpose):
            return True
    return bool(cases & 1 << Relation.HE)


@inline_kernel
def _modifies_action(tokens: Array, mentions: Array, verb: int) -> bool:
    """Return true for the verb of 政府が行った調査."""
    mention = mentions[verb]
    head, last_word = mentions[mention["head"]], tokens[mention["tail_end"] - 1]
    is_adnominal = mention["head"] >= 0 and last_word["form"] in (Form.ADNOMINAL, Form.TERMINAL)
    return bool(
        is_adnominal and is_nominal(head) and has_trait(tokens[head["end"] - 1], Trait.VERBAL)
    )
