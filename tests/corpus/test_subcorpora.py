import pytest

from semmap_spark.corpus.subcorpora import get_value


@pytest.mark.parametrize(
    "date",
    [
        *("2019-05-17T00:00:00Z", "2019/5/17", "２０１９年５月", "令和元年5月", "20190517", "2019"),
        *("Fri, 17 May 2019 10:00:00 +0900", "05/17/2019", "1558051200", "1558051200000"),
    ],
)
def test_date_is_grouped_by_year(date):
    assert get_value({"date": date}, "date") == "2019"


def test_other_field_keeps_value_unless_it_is_a_date():
    metadata = {"id": "1558051200", "genre": "ＳＦ 2001", "updated": "2019-05-17"}
    values = [get_value(metadata, field) for field in [*metadata, "absent"]]
    assert values == ["1558051200", "ＳＦ 2001", "2019", "other"]
