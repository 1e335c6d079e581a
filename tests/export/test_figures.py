from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import CommandError, run_semmap
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.image import imread
from release import RELEASED_OUTPUT, copy_release

from semmap_spark import Editor, Results
from semmap_spark.export.figures import FigureStyle, draw_map, write_figures
from semmap_spark.export.figures.labels import LabelPlacer, measure_width, wrap_text
from semmap_spark.export.figures.outlines import trace_outline
from semmap_spark.numeric.grid import HexGrid
from semmap_spark.review.edits import AcceptSynonym


def draw_svg(source, path, *options):
    """Return the width in millimetres, and the texts."""
    run_semmap("figure", "--results", source, "--to", path, *options)
    root = ElementTree.parse(path).getroot()
    width = float(root.get("width").removesuffix("pt")) * 25.4 / 72
    return round(width), [text.text for text in root.findall(".//{*}text")]


def test_svg_has_requested_width_and_editable_labels_that_fit(out, results, tmp_path):
    noun_map = results.map()
    labels = {point.label for point in noun_map.points}
    wide, narrow = (draw_svg(out, tmp_path / "a.svg", "--width", width) for width in (170, 50))
    assert (wide[0], narrow[0]) == (170, 50)
    assert labels | {row.name for row in noun_map.groups} <= {t.rstrip("†*") for t in wide[1]}
    assert len(narrow[1]) < len(wide[1]) and not any(text.isdigit() for text in wide[1])


def test_group_figure_shows_its_nouns_with_japanese_caption(tmp_path):
    options = "--group", 1, "--language", "ja"
    *labels, caption = draw_svg(RELEASED_OUTPUT, tmp_path / "a.svg", *options)[1]
    assert caption.startswith(f"{len(labels) - 1}語のうち{len(labels) - 1}語を表示。")


def test_group_figure_omits_released_nouns_outside_its_region():
    with Results(RELEASED_OUTPUT) as results:
        noun_map = results.map()
    points = [point._replace(group=1) for point in noun_map.points]
    figure = draw_map(noun_map._replace(points=points), FigureStyle(), 1)
    labels = {text.get_text().rstrip("†") for text in figure.axes[0].texts}
    expected = {point.label for point in noun_map.points if point.group == 1}
    assert labels & {point.label for point in points} == expected


def test_verb_figure_omits_a_synonym_that_a_reviewer_added(tmp_path):
    with Results(copy_release(tmp_path)) as results:
        verbs = results.table("verbs")["verb"].to_pylist()
        Editor(results).apply([AcceptSynonym(verb, "没入する", 1) for verb in verbs])
        write_figures(results, tmp_path)
    texts = [text.text for text in ElementTree.parse(tmp_path / "verb.svg").findall(".//{*}text")]
    assert len(texts) > 5 and "没入する" not in texts


@pytest.mark.parametrize("subject", [[], ["--verb", "打ち込む"]])
def test_greyscale_figure_has_no_colour(out, tmp_path, subject):
    run_semmap("figure", "--results", out, "--to", tmp_path / "a.png", "--greyscale", *subject)
    pixels = imread(tmp_path / "a.png")[..., :3]
    assert np.ptp(pixels, axis=2).max() == 0 and pixels.min() == 0


def test_pdf_embeds_a_truetype_font(out, tmp_path):
    run_semmap("figure", "--results", out, "--to", tmp_path / "a.PDF")
    assert b"/FontFile2" in (tmp_path / "a.PDF").read_bytes()


def test_senses_are_drawn_with_their_numbers(results):
    noun_map = results.map()
    senses = [noun_map.nouns[0]._replace(spelling="面", sense=number) for number in (1, 2)]
    texts = draw_map(noun_map._replace(points=senses), FigureStyle()).axes[0].texts
    assert {"面1", "面2"} <= {text.get_text().rstrip("†") for text in texts}


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.jpg", [], "must end in .svg, .png or .pdf"),
        ("a.svg", ["--width", "8"], "50 to 1200 mm"),
        ("a.svg", ["--group", "999"], "no group 999"),
    ],
)
def test_invalid_figure_option_is_named(out, tmp_path, name, options, message):
    with pytest.raises(CommandError, match=message):
        run_semmap("figure", "--results", out, "--to", tmp_path / name, *options)


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(st.floats(0, 12), st.floats(0, 12), st.text("猫a", min_size=1, max_size=5)),
        max_size=25,
    )
)
def test_labels_stay_on_the_page_and_do_not_overlap(labels):
    placer = LabelPlacer((12, 12))
    boxes = [
        (centre, np.array([measure_width(label), 1]) / 2)
        for x, y, label in labels
        if (centre := placer.place_label(np.array([x, y]), label, 4)) is not None
    ]
    assert bool(boxes) == bool(labels)
    assert all((abs(centre - 6) + half_size <= 6).all() for centre, half_size in boxes)
    for (first, first_size), (second, second_size) in combinations(boxes, 2):
        assert (abs(first - second) >= first_size + second_size).any()


@settings(max_examples=30)
@given(st.sets(st.integers(0, 24), min_size=1), st.booleans())
def test_outline_encloses_exactly_its_cells(cells, is_smooth):
    centres = HexGrid(5).centres
    loops = trace_outline(centres[sorted(cells)], is_smooth)
    crossings = sum(loop.contains_points(centres) for loop in loops)
    assert set(np.flatnonzero(crossings % 2)) == cells


def test_wrap_text_breaks_at_spaces_or_inside_long_words():
    assert wrap_text("ab cd 一二三四五", 3) == ["ab", "cd 一", "二三四", "五"]
