from semmap_spark.japanese.analysis import list_relations
from semmap_spark.japanese.headword_rules import HeadwordEditor
from semmap_spark.schemas.headwords import HeadwordRule


def test_rules_merge_split_and_exclude(parser):
    rules = [
        HeadwordRule("会う", "", "", "出会う"),
        HeadwordRule("会う", "遭う", "", "遭う"),
        HeadwordRule("猫", "", "", ""),
    ]
    analysis = parser.analyze_text("友に会った。事故に遭った。猫に会った。")
    words, mentions = HeadwordEditor(rules).edit_tables(analysis.words, analysis.mentions)
    pairs = list_relations(analysis._replace(words=words, mentions=mentions))
    assert pairs == [("出会う", "に", "友"), ("遭う", "に", "事故")]
