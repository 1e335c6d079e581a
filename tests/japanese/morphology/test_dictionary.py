import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

import pytest
from helpers import BIN
from hypothesis import example, given, settings
from hypothesis import strategies as st

from semmap_spark.errors import SemmapError
from semmap_spark.japanese.morphology.binary import BinaryDictionary
from semmap_spark.japanese.morphology.dictionary import (
    UNKNOWN_WORDS,
    DictionaryChoice,
    build_plugin_config,
)
from semmap_spark.japanese.morphology.lattice import (
    compute_relocated_ids,
    find_profile,
    open_pruned_dictionary,
)

CHARACTERS = "猫がのをとにいしかる持ち込む読み始めたデータ1a、。「」\n"


def build_user_dictionary(directory, *headwords):
    source, binary = directory / "user.csv", directory / "user.dic"
    row = "{0},5146,5146,-5000,{0},名詞,普通名詞,一般,*,*,*,ア,{0},*,A,*,*,*,*\n"
    source.write_text("".join(map(row.format, headwords)), "utf-8")
    (system,) = DictionaryChoice().list_files()
    binary.unlink(missing_ok=True)
    subprocess.run([BIN / "sudachipy", "ubuild", "-s", system, "-o", binary, source], check=True)
    return DictionaryChoice(user=(str(binary),))


@pytest.fixture(scope="module")
def choice(tmp_path_factory):
    return build_user_dictionary(tmp_path_factory.mktemp("user"), "ＺＱ９", "zq8", "楔形の大釘")


@pytest.fixture(scope="module")
def dictionaries(choice):
    """The original dictionaries and their pruned copies."""
    original = choice.open(**build_plugin_config(UNKNOWN_WORDS))
    return original, open_pruned_dictionary(choice, find_profile(choice))


@pytest.fixture(scope="module")
def removed_ids():
    return set(find_profile(DictionaryChoice()).removed_ids.tolist())


@pytest.fixture(scope="module")
def list_ids(choice):
    """A function that returns the ids of morphemes in the original dictionary."""
    profile = find_profile(choice)
    ids = dict(zip(compute_relocated_ids(choice, profile), profile.frequent_ids, strict=True))
    return lambda morphemes: [ids.get(item.word_id(), item.word_id()) for item in morphemes]


@given(st.text(st.sampled_from(CHARACTERS) | st.characters(codec="utf-8")))
@example("壁に楔形の大釘とzq8を打ち込んだ")
def test_copy_changes_tokens_only_where_a_pruned_word_wins(
    dictionaries, removed_ids, list_ids, text
):
    original, pruned = (
        list_ids(dictionary.tokenizer().tokenize(text)) for dictionary in dictionaries
    )
    assert removed_ids.isdisjoint(pruned)
    assert original == pruned or not removed_ids.isdisjoint(original)


@given(st.text(CHARACTERS, min_size=1, max_size=3))
def test_copy_lacks_exactly_the_pruned_words(dictionaries, removed_ids, list_ids, surface):
    original, pruned = (set(list_ids(dictionary.lookup(surface))) for dictionary in dictionaries)
    assert pruned == original - removed_ids


def test_no_compound_verb_is_pruned(dictionaries, removed_ids):
    removed = [entry for entry in dictionaries[0].entries() if entry.word_id() in removed_ids]
    verbs = [entry for entry in removed if entry.part_of_speech()[0] == "動詞"]
    assert verbs and not [verb for verb in verbs if len(verb.split("A", add_single=False)) > 1]


@settings(max_examples=10)
@given(st.text(CHARACTERS, min_size=10, max_size=30))
def test_match_counts_equal_substring_counts(text):
    binary = BinaryDictionary(DictionaryChoice().list_files()[0])
    dictionary = DictionaryChoice().open(**build_plugin_config(UNKNOWN_WORDS))
    expected = Counter(
        entry.word_id()
        for start, end in combinations(range(len(text) + 1), 2)
        for entry in dictionary.lookup(text[start:end])
    )
    word_ids, keys = binary.list_index()
    counts = binary.count_matches(text)[keys]
    assert dict(zip(word_ids[counts > 0].tolist(), counts[counts > 0], strict=True)) == expected


def test_other_builds_are_not_pruned_and_other_formats_are_refused(choice, tmp_path):
    assert find_profile(DictionaryChoice(choice.user[0])) is None
    content = Path(choice.user[0]).read_bytes()
    (path := tmp_path / "future.dic").write_bytes(content[:16] + b"\2" + content[17:])
    with pytest.raises(SemmapError, match="binary format 1"):
        BinaryDictionary(path)


def test_unnormalized_user_headword_is_reported(choice, caplog):
    choice.warn_unusable_headwords()
    (message,) = caplog.messages
    assert "user.dic: 1 headword" in message and "ＺＱ９ as zq9" in message


def test_fingerprint_depends_on_dictionary_content(choice, tmp_path):
    (path := tmp_path / "user.dic").write_bytes(Path(choice.user[0]).read_bytes())
    copy = DictionaryChoice(user=(str(path),))
    assert copy.compute_fingerprint() == choice.compute_fingerprint()
    path.write_bytes(path.read_bytes() + b"\0")
    assert copy.compute_fingerprint() != choice.compute_fingerprint()


def test_normalizer_is_thread_safe(normalizer):
    def query(word):
        splits = list(normalizer.split_compound(word))
        return normalizer.list_forms(word), normalizer.get_reading(word * 20), splits

    words = ["持込む", "うけとる", "きもち", "乗り遅れる"] * 100
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(query, words)) == list(map(query, words))
