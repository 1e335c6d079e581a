"""One run with new sentences, and a second that only adds a table of headword rules."""

import pytest
from helpers import SMALL, read_record, run_semmap

from semmap_spark import Results, UnknownWord

TEMPLATES = {
    "{}番の客が事故に遭った。": 12,
    "{}番の客が友に会った。": 20,
    "{}番の船が損害を蒙った。": 12,
    "{}番の橋が架かる川を越えた。": 12,
    "{}番の客が峠を越えた。": 12,
    "{}番の牛が肥えた。": 11,
    "{}番の杭が地面に打ち込まれた。": 3,
    "{}番の弟子に杭を打ち込ませた。": 3,
}
RULES = (
    "action,word,spelling,headword\nsplit,会う,遭う,遭う\nmerge,杭,,釘\nexclude,楔\nexclude,麒麟\n"
)


def list_counts(entry, family):
    return {(pair.word, pair.relation): pair.count for pair in entry.collocations[family]}


def test_headwords_are_counted_by_form_and_edited_without_parsing(corpus, output_copy, tmp_path):
    lines = [text.format(number) for text, count in TEMPLATES.items() for number in range(count)]
    (tmp_path / "new.txt").write_text("\n".join(lines), "utf-8")
    arguments = "run", corpus, tmp_path / "new.txt", "--out", output_copy, *SMALL
    run_semmap(*arguments)
    with Results(output_copy) as results:
        forms = [(form.spelling, form.reading, form.count) for form in results.verb("会う").forms]
        assert forms == [("会う", "あう", 20), ("遭う", "あう", 12)]
        assert results.verb("蒙った").reading == "こうむる"
        ambiguous = results.verb("コエル")
        assert (ambiguous.word, ambiguous.other_matches) == ("越える", ["肥える"])
        verb = results.verb("打ち込む")
        assert list_counts(verb, "passive arguments")["杭", "が(受身)"] == 3
        assert list_counts(verb, "causative arguments")["弟子", "に(使役)"] == 3
        assert ("杭", "が") not in list_counts(verb, "arguments")
        assert list_counts(results.noun("川"), "clauses") == {("掛かる", "連体"): 12}
        merged_count = results.noun("釘").count + results.noun("杭").count
        wedge_count = results.noun("楔").count
    (tmp_path / "rules.csv").write_text(RULES, "utf-8")
    run_semmap(*arguments, "--set", f"words.headwords={tmp_path / 'rules.csv'}")
    assert read_record(output_copy)["files_parsed"] == 0
    with Results(output_copy) as results:
        assert (results.verb("会う").count, results.verb("遭う").count) == (20, 12)
        assert (results.noun("杭").word, results.noun("杭").count) == ("釘", merged_count)
        with pytest.raises(UnknownWord):
            results.noun("楔")
        notices = {row["word"]: row for row in results.table("notices").to_pylist()}
        assert notices["楔"]["detail"] == f"{wedge_count:,} occurrences"
        assert notices["麒麟"]["topic"] == "headword rule not applied"
