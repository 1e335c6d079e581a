"""A verb's synonyms on their first two principal components."""

from dataclasses import replace

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from semmap_spark.errors import SemmapError
from semmap_spark.export.figures.labels import LabelPlacer, measure_width
from semmap_spark.export.figures.page import FigureStyle, Page
from semmap_spark.numeric.arrays import Array
from semmap_spark.results.entries import Sense, Synonym, Verb

_MARKERS = "osD^vPX*"
_LEGEND_WORD_COUNT = 5
_ASPECT_RATIO = 0.75
_MARGINS = np.array([3, 2])  # em, like the next three
_LABEL_OFFSET, _MAX_DISPLACEMENT, _MIN_LEADER_LENGTH = 1, 4, 0.6


def draw_verb(verb: Verb, style: FigureStyle) -> Figure:
    """Draw the synonyms that have coordinates, which those added by a reviewer lack."""
    senses = [
        replace(sense, synonyms=plotted)
        for sense in verb.senses
        if (plotted := [synonym for synonym in sense.synonyms if synonym.x is not None])
    ]
    if not senses:
        reason = "" if verb.senses else ", since it was no target"
        raise SemmapError(f"{verb.spelling} has no synonyms to draw{reason}.")
    synonyms = [synonym for sense in senses for synonym in sense.synonyms]
    page = Page(style.width_em, _ASPECT_RATIO * style.width_em)
    points = np.array([(synonym.x, synonym.y) for synonym in synonyms])
    points = (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9)
    points = points * ((page.width, page.height) - 2 * _MARGINS) + _MARGINS
    _draw_labels(page, points, synonyms)
    page.append_text(
        style.choose_text(
            f"Synonyms of {verb.spelling}, on the first two principal components.",
            f"「{verb.spelling}」の類義表現（第1・第2主成分）。",
        )
    )
    start = 0
    for index, sense in enumerate(senses):
        end, legend_y = start + len(sense.synonyms), page.append_text(_format_legend(sense), 2)
        x, y = np.vstack([points[start:end], (1, legend_y)]).T
        colour = colormaps["tab10"]((sense.number - 1) % 10)
        page.axes.scatter(
            x,
            y,
            12,
            marker=_MARKERS[index % len(_MARKERS)],
            facecolors=[("black", "white")[index % 2] if style.is_greyscale else colour],
            edgecolors="black",
            linewidths=0.4,
        )
        start = end
    return page.finish_figure()


def _draw_labels(page: Page, points: Array, synonyms: list[Synonym]) -> None:
    """Label the best-ranked synonyms that fit. A displaced label gets a leader line."""
    placer, leaders = LabelPlacer((page.width, page.height)), []
    placer.reserve_points(points)
    for point, synonym in sorted(zip(points, synonyms, strict=True), key=lambda pair: pair[1].rank):
        centre = placer.place_label(point - (0, _LABEL_OFFSET), synonym.spelling, _MAX_DISPLACEMENT)
        if centre is not None:
            page.draw_text(centre.tolist(), synonym.spelling)
            half_size = np.array([measure_width(synonym.spelling) / 2, 0.55])
            end = np.clip(point, centre - half_size, centre + half_size)
            if np.linalg.norm(end - point) > _MIN_LEADER_LENGTH:
                leaders.append([point, end])
    page.axes.add_collection(LineCollection(leaders, colors="0.4", linewidths=0.3, zorder=0))


def _format_legend(sense: Sense) -> str:
    share = f" ({sense.share:.0%})" if sense.share is not None else ""
    words = [pair.phrase for pair in sense.arguments] or [s.spelling for s in sense.synonyms]
    name = sense.name or sense.gloss or ""
    return f"{sense.number}{share} {name} {'、'.join(words[:_LEGEND_WORD_COUNT])}"
