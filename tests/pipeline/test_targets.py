import pytest
from pandas import DataFrame

from semmap_spark.errors import SemmapError
from semmap_spark.pipeline.targets import select_target_nouns, select_target_verbs
from semmap_spark.schemas.kinds import Kind
from semmap_spark.settings import Settings


@pytest.mark.parametrize(("listed", "match_count"), [(["麒麟"], 0), (["犬", "猫", "麒麟"], 2)])
def test_list_with_too_few_attested_nouns_is_refused(normalizer, listed, match_count):
    columns = {"kind": Kind.NOUN, "count": 10, "reading": ["いぬ", "ねこ", "とり"]}
    vocabulary = DataFrame(columns, ["犬", "猫", "鳥"])
    with pytest.raises(SemmapError, match=f"has {match_count} of the listed nouns"):
        select_target_nouns(vocabulary, listed, normalizer, Settings())


@pytest.mark.parametrize("listed", [None, ["持ち込む", "打ち込む", "読み込む"]])
def test_passives_count_alike_for_listed_and_selected_verbs(normalizer, listed):
    columns = {"kind": Kind.VERB, "lexical": True, "variant": False, "reading": ""}
    columns |= {"count": [15, 15, 2], "shifted": [10, 0, 30]}
    verbs = DataFrame(columns, ["持ち込む", "打ち込む", "読み込む"])
    assert select_target_verbs(verbs, listed, normalizer, 20).words == ["持ち込む"]
