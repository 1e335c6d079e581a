import pytest

from semmap_spark import SemmapError
from semmap_spark.readers.headwords import read_headword_rules

HEADER = "action,word,spelling,reading,headword\n"


def test_rules_are_cleaned_and_follow_merges(tmp_path):
    rows = "Merge, 撃ち込む ,,,打ち込む\n分割,被る,,コウムル,蒙る\n"
    rows += "merge,蒙る,,,受ける\n,,,,\nexclude,物\n"
    (path := tmp_path / "headwords.csv").write_text(HEADER + rows, "cp932")
    assert read_headword_rules(path) == (
        ("撃ち込む", "", "", "打ち込む"),
        ("被る", "", "こうむる", "受ける"),
        ("蒙る", "", "", "受ける"),
        ("物", "", "", ""),
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("rename,猫,,,犬", "not merge, split or exclude"),
        ("merge,猫,,,", "needs a headword"),
        ("split,猫,,,ねこ", "needs a spelling or a reading"),
        ("exclude,猫,,,犬", "takes no headword"),
        ("exclude,,,,", "word is empty"),
        ("merge,猫,,,犬\nexclude,猫", "two different rules"),
        ("merge,猫,,,犬\nmerge,犬,,,猫", "cycle"),
    ],
)
def test_invalid_rule_is_refused(tmp_path, rows, message):
    (path := tmp_path / "headwords.csv").write_text(HEADER + rows, "utf-8")
    with pytest.raises(SemmapError, match=message):
        read_headword_rules(path)
