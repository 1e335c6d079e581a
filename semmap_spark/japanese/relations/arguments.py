"""The relations of nouns: case arguments, の modifiers and conjuncts."""

from semmap_spark.japanese.morphology.retagging import has_trait
from semmap_spark.japanese.morphology.tags import Form, Role, Trait
from semmap_spark.japanese.relations.links import is_main_verb, set_link
from semmap_spark.japanese.relations.mentions import CitationForm, is_nominal, is_quantity
from semmap_spark.japanese.relations.predicates import OBJECT_CASE
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.jit import inline_kernel
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation, VerbFeature

_VERBAL_CASES = tuple(Relation[name].value for name in ("GA", "NI", "DE", "HE", "WA"))
_BENEFACTIVE = int(VerbFeature.BENEFACTIVE)
_MARKS_OBJECT_WITH_GA = int(
    VerbFeature.POTENTIAL | VerbFeature.DESIDERATIVE | VerbFeature.RESULTATIVE | VerbFeature.TOUGH
)


@inline_kernel
def find_case(tokens: Array, mention: Record, last: int) -> int:
    """Return a noun's case (に in には and だけに), or 0 for でも, からの or a copula."""
    case = 0
    for index in range(mention["tail_start"], last + 1):
        token = tokens[index]
        if token["role"] >= Role.COMMA:
            continue
        if token["role"] not in (Role.CASE, Role.FOCUS):
            return 0
        if token["particle"] == Relation.NO:
            return Relation.NO.value if case == 0 and index == last else 0
        if case == Relation.DE and token["particle"] == Relation.MO:
            return 0
        if token["particle"] and (case == 0 or token["particle"] in (Relation.GA, Relation.WO)):
            case = token["particle"]
        elif case and has_trait(token, Trait.COORDINATOR):
            return 0  # とか
    return case


@inline_kernel
def link_noun(tokens: Array, mentions: Array, links: Array, index: int) -> None:
    mention, link = mentions[index], links[index]
    head, case, word = mention["head"], link["case"], tokens[mention["start"]]
    if not is_nominal(mentions[head]):
        is_conjunction = has_trait(word, Trait.PURPOSE) and case == Relation.NI
        is_conjunction |= has_trait(word, Trait.SEQUEL) and case == Relation.DE
        if case > Relation.NO and not is_conjunction and is_main_verb(mentions, links, head):
            _link_argument(link, case, links, head)
    elif case == Relation.NO:
        set_link(link, case, head)
    elif _is_conjunct(tokens, mentions, links, index):
        head_word = tokens[mentions[head]["start"]]
        if not has_trait(head_word, Trait.COMITATIVE | Trait.COMPARING):
            link["conjunct"] = head
            set_link(link, links[head]["relation"], links[head]["target"])
        elif has_trait(head_word, Trait.COMITATIVE) and links[head]["relation"] == Relation.NI:
            set_link(link, case, links[head]["target"])
    elif _is_quantified(tokens, mentions, link["last"], index):
        set_link(link, links[head]["relation"], links[head]["target"])
    elif (
        case in _VERBAL_CASES
        and links[head]["relation"] in (Relation.GA, Relation.WO)
        and case != links[head]["relation"]
    ):
        # An argument cannot depend on another one, so both belong to the verb.
        _link_argument(link, case, links, links[head]["target"])


@inline_kernel
def _link_argument(link: Record, case: int, links: Array, verb: int) -> None:
    """Link a noun to `verb`, allowing for auxiliaries that change the meaning of its case."""
    features = links[verb]["features"]
    if features & _BENEFACTIVE and case in (Relation.GA, Relation.NI, Relation.WA):
        return  # in 私が先生に読んでもらう, が is no subject and に no goal
    has_object = links[verb]["dependent_cases"] & OBJECT_CASE
    is_object = case == Relation.GA and features & _MARKS_OBJECT_WITH_GA and not has_object
    set_link(link, Relation.GA_OBJECT.value if is_object else case, verb)


@inline_kernel
def _is_conjunct(tokens: Array, mentions: Array, links: Array, index: int) -> bool:
    """Return true for 犬 in 犬や猫, 犬も猫も, 犬・猫 and 犬、猫、鳥."""
    mention, last = mentions[index], links[index]["last"]
    head = mention["head"]
    if last >= mention["tail_start"]:
        is_repeated = links[index]["case"] == links[head]["case"] == Relation.MO
        return bool(is_repeated or has_trait(tokens[last], Trait.COORDINATOR))
    separator = tokens[mention["tail_start"]]
    if has_trait(separator, Trait.LIST_MARK):
        return bool(Kind.NUMBER not in (mention["kind"], mentions[head]["kind"]))
    is_parallel = head == index + 1 and mention["kind"] == mentions[head]["kind"]
    verb = mentions[links[head]["target"]]
    if (
        tokens[mention["start"] - 1]["role"] == Role.END
        and links[head]["target"] >= 0
        and verb["citation"] == CitationForm.SURU
        and verb["end"] == verb["tail_start"]
    ):
        return False  # the subject of a headline: 政府、給付金を検討
    is_listed = separator["role"] == Role.COMMA and is_parallel
    return bool(is_listed and not has_trait(tokens[last], Trait.TEMPORAL))


@inline_kernel
def _is_quantified(tokens: Array, mentions: Array, last: int, index: int) -> bool:
    """Return true for 犯人 in 犯人|2人を, where the quantity is a bunsetsu of its own."""
    mention, quantity = mentions[index], mentions[index + 1]
    if mention["head"] != index + 1 or last + 1 != mention["tail_end"]:
        return False
    if last >= mention["tail_start"] or has_trait(tokens[last], Trait.TEMPORAL):
        return False
    return bool(
        mention["kind"] != Kind.NUMBER and is_quantity(tokens, quantity["start"], quantity["end"])
    )


@inline_kernel
def link_through_particle(tokens: Array, mentions: Array, links: Array, index: int) -> None:
    """Link across a compound particle: 政治に → ついて → 話す links 政治 to 話す."""
    mention, particle = mentions[index], mentions[index + 1]
    relation, target = tokens[particle["start"]]["compound"], particle["head"]
    if mention["head"] != index + 1 or target < 0 or not relation:
        return
    last_word = tokens[links[index + 1]["last"]]
    is_adnominal = last_word["form"] >= Form.ADNOMINAL or last_word["particle"] == Relation.NO
    if relation == Relation.CONTENT:
        if is_adnominal and mentions[target]["kind"] == Kind.NOUN and not is_nominal(mention):
            set_link(links[index], relation, target)
    elif links[index]["case"] and not is_adnominal and is_main_verb(mentions, links, target):
        set_link(links[index], relation, target)
