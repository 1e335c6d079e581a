import pytest

from semmap_spark.japanese.matching import match_word


class Index:
    def get_entry(self, form):
        return form if form in ("打ち込む", "うちこむ", "きく", "聞く", "有る") else None

    def list_by_alias(self, alias):
        return {"うちこむ": ["打ち込む"], "きく": ["聞く"], "あらう": ["洗う"]}.get(alias, [])

    def get_count(self, entry):
        return {"打ち込む": 9, "聞く": 9, "有る": 99}.get(entry, 1)

    def is_variant(self, entry):
        return entry == "うちこむ"


@pytest.mark.parametrize(
    ("word", "forms", "expected"),
    [
        ("打込む", ["打込む", "打ち込む"], ["打ち込む"]),
        ("うちこむ", ["うちこむ"], ["打ち込む", "うちこむ"]),
        ("ウチコム", ["ウチコム"], ["打ち込む"]),
        ("きく", ["きく"], ["きく", "聞く"]),
        ("きいた", ["きいた", "きく"], ["聞く", "きく"]),
        ("あらう", ["あらう", "有る"], ["洗う", "有る"]),
        ("眠る", ["眠る"], []),
    ],
)
def test_match_word_returns_exact_then_commonest_entries(word, forms, expected):
    assert match_word(word, forms, Index()) == expected
