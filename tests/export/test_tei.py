"""The constraints asserted here are those that TEI Lex-0 adds to TEI P5."""

import json
from xml.etree import ElementTree

import pytest
from helpers import CommandError, read_csv, run_semmap
from release import RELEASED_OUTPUT

from semmap_spark import Results

VERB, XML = "打ち込む", "{http://www.w3.org/XML/1998/namespace}"
MARKUP = "<b>熱中</b> & 専念"
NAMESPACES = {"": "http://www.tei-c.org/ns/1.0"}


def export_dictionary(output, directory, *options):
    run_semmap("export", output, "--to", directory, "--format", "tei", *options)
    return ElementTree.parse(directory / "dictionary.xml").getroot()


def list_texts(element, path):
    return ["".join(item.itertext()) for item in element.findall(path, NAMESPACES)]


@pytest.mark.parametrize("is_released", [False, True])
def test_dictionary_meets_the_constraints_of_lex0(out, tmp_path, is_released):
    root = export_dictionary(RELEASED_OUTPUT if is_released else out, tmp_path)
    assert root.get("type") == "lex-0"
    assert list_texts(root, "teiHeader/fileDesc/publicationStmt/availability/licence")
    assert list_texts(root, "teiHeader/profileDesc/langUsage/language[@role='objectLanguage']")
    ids = [item.get(f"{XML}id") for item in root.iter() if item.get(f"{XML}id")]
    assert len(ids) == len(set(ids))
    for element in root.iter():
        name = element.tag.partition("}")[2]
        assert name not in ("entry", "sense") or element.get(f"{XML}id")
        assert name not in ("cit", "gram", "ref", "usg", "xr") or element.get("type")
        assert all(element.get(n)[1:] in ids for n in ("target", "resp") if element.get(n))
    entries = root.findall("text/body/entry", NAMESPACES)
    assert {entry.get(f"{XML}lang") for entry in entries} == {"ja"}
    assert VERB in list_texts(root, "text/body/entry/form[@type='lemma']/orth")


def test_dictionary_has_the_corrected_entries_of_the_listed_words(output_copy, tmp_path):
    edits = [
        {"action": "name_sense", "sense": 1, "name": MARKUP},
        {"action": "accept_synonym", "sense": 1, "expression": "手を抜く", "relation": "antonym"},
        {"action": "accept_example", "sense": 2, "text": "A&Bに打ち込む。", "source": "<作例>"},
    ]
    run_semmap("corrections", "apply", output_copy, json.dumps([e | {"word": VERB} for e in edits]))
    (words := tmp_path / "words.txt").write_text("うちこむ\n存在しない語\n励む\n", "utf-8")
    root = export_dictionary(output_copy, tmp_path, "--words", words)
    (entry,) = root.findall("text/body/entry", NAMESPACES)
    senses = Results(output_copy).verb(VERB).senses
    assert list_texts(entry, "sense/def")[0] == MARKUP
    assert "手を抜く" in list_texts(
        entry, "sense[@n='1']/xr[@type='antonymy'][@resp='#reviewer']/ref"
    )
    for element, sense in zip(entry.findall("sense", NAMESPACES), senses, strict=True):
        assert list_texts(element, "xr[@type='synonymy']") == [s.spelling for s in sense.synonyms]
        assert list_texts(element, "*/gram[@type='valency']") == [f.pattern for f in sense.frames]
        assert list_texts(element, "cit/quote") == [example.text for example in sense.examples]
        assert list_texts(element, "cit/bibl") == [example.source for example in sense.examples]
    unmatched = read_csv(tmp_path / "unmatched-words.csv")
    assert [row["word"] for row in unmatched] == ["存在しない語", "励む"]
    words.write_text("存在しない語\n", "utf-8")
    with pytest.raises(CommandError, match="No word"):
        export_dictionary(output_copy, tmp_path, "--words", words)


def test_unsuitable_senses_are_left_out(output_copy, tmp_path):
    first, *others = Results(output_copy).verb(VERB).senses
    for senses, expected in ((others, [str(first.number)]), ([first], [])):
        edits = [
            {"action": "label_sense", "word": VERB, "sense": sense.id, "label": "unsuitable"}
            for sense in senses
        ]
        run_semmap("corrections", "apply", output_copy, json.dumps(edits))
        entries = export_dictionary(output_copy, tmp_path).findall("text/body/entry", NAMESPACES)
        matches = [entry for entry in entries if entry.get(f"{XML}id") == f"w.{VERB}"]
        numbers = [s.get("n") for entry in matches for s in entry.findall("sense", NAMESPACES)]
        assert numbers == expected and len(matches) == len(expected)
