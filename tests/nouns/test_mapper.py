import json
from random import Random

import pytest
from helpers import CommandError, read_csv, run_semmap

from semmap_spark import Results


def map_rows(directory, rows, *options):
    directory.mkdir(exist_ok=True)
    (directory / "table.csv").write_text("\n".join(rows), "utf-8")
    run_semmap("map", directory / "table.csv", "--out", directory / "out", *options)
    return Results(directory / "out")


def build_family_rows(family_count=4, family_size=8):
    random = Random(0)
    return ["noun,modifier,count"] + [
        f"面{family}-{noun},語{family}{modifier}な,{random.randint(1, 5)}"
        for family in range(family_count)
        for noun in range(family_size)
        for modifier in random.sample(range(20), 12)
    ]


def test_exported_distances_are_jaccard_distances(tmp_path):
    sets = {
        "思い": "嬉しい 悲しい 切ない",
        "気持ち": "嬉しい 悲しい 良い 悪い",
        "面2": "良い 政治の",
    }
    rows = [f"{noun}\t{modifier}" for noun, words in sets.items() for modifier in words.split()]
    map_rows(tmp_path, rows, "--preset", "paper")
    run_semmap("export", tmp_path / "out", "--to", tmp_path / "x", "--distances")
    matrix = {row["noun"]: row for row in read_csv(tmp_path / "x/noun-distances.csv")}
    assert float(matrix["思い"]["気持ち"]) == (3 + 4 - 2 * 2) / (3 + 4 - 2)
    assert float(matrix["面2"]["気持ち"]) == (2 + 4 - 2 * 1) / (2 + 4 - 1)
    assert (matrix["思い"]["面2"], matrix["面2"]["面2"]) == ("1.0", "0.0")


@pytest.mark.parametrize("preset", [[], ["--preset", "paper"]])
def test_groups_follow_shared_modifiers(tmp_path, preset):
    nouns = (
        map_rows(tmp_path, build_family_rows(), *preset, "--set", "nouns.groups=4")
        .table("nouns")
        .to_pylist()
    )
    assert len({(noun["noun"][:2], noun["group"]) for noun in nouns}) == 4
    assert {noun["group"] for noun in nouns} == {1, 2, 3, 4}
    classes = ["noun,class", *(f"{noun['noun']},{noun['noun'][:2]}" for noun in nouns)]
    (tmp_path / "classes.csv").write_text("\n".join(classes), "utf-8")
    scores = run_semmap("evaluate", "map", tmp_path / "classes.csv", "--results", tmp_path / "out")
    assert json.loads(scores)["neighbour_precision"] > 0.85


@pytest.mark.parametrize(("family_count", "family_size"), [(3, 20), (7, 8)])
def test_number_of_groups_follows_the_families(tmp_path, family_count, family_size):
    groups = map_rows(tmp_path, build_family_rows(family_count, family_size)).map().groups
    assert [group.size for group in groups] == [family_size] * family_count


def test_map_is_independent_of_row_order_and_csv_dialect(tmp_path):
    header, *rows = build_family_rows()
    variant = ["\ufeff私の表", "", header.upper(), *reversed(rows)]
    expected = map_rows(tmp_path / "a", [header, *rows]).table("nouns")
    assert expected == map_rows(tmp_path / "b", [row.replace(",", ";") for row in variant]).table(
        "nouns"
    )


def test_nouns_without_shared_modifiers_are_sparse_and_ungrouped(tmp_path):
    results = map_rows(tmp_path, [*build_family_rows(), *(f"孤{n},独{n}の,1" for n in range(5))])
    sparse = [noun for noun in results.table("nouns").to_pylist() if noun["sparse"]]
    assert sorted((n["noun"], n["group"]) for n in sparse) == [(f"孤{n}", None) for n in range(5)]


def test_invalid_count_error_names_row(tmp_path):
    with pytest.raises(CommandError, match=r"思い.*whole number"):
        map_rows(tmp_path, [*build_family_rows(), "思い,嬉しい,多い"])


def test_missing_column_error_names_columns(tmp_path):
    with pytest.raises(CommandError, match="headings with noun, modifier"):
        map_rows(tmp_path, [row.partition(",")[2] for row in build_family_rows()])
