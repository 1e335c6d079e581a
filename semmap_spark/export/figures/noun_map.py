"""The noun map, or one of its groups, as a figure."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from semmap_spark.errors import SemmapError
from semmap_spark.export.figures.labels import LabelPlacer, measure_width
from semmap_spark.export.figures.outlines import colour_regions, trace_outline
from semmap_spark.export.figures.page import FigureStyle, Page
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.grid import HexGrid
from semmap_spark.results.nouns import GroupRow, NounMap, NounRow
from semmap_spark.schemas.nouns import NAME_SEPARATOR

_COLOURS = "#fde9d9", "#dcebf7", "#e4f2da", "#fdf6d0", "#ebe2f3", "#d9f1ee", "#fbe1ea"
_GREYS = "1", "0.94", "0.88", "0.97", "0.91", "0.85"
_NAME_BOX = {"boxstyle": "round,pad=0.2", "facecolor": "0.2", "linewidth": 0}
_NAME_SCALE, _MAX_NAME_WIDTH_RATIO = 1.15, 0.7  # the ratio is to the root of the region's area
_MARGIN, _MIN_DISPLACEMENT, _AREA_PER_CANDIDATE = 0.3, 1.5, 2  # em, and em²
_OVERHANG, _MIN_SUBGROUP_SCALE = 0.15, 0.8  # em; the scale is the width of a cell
_MAX_SMOOTHED_SCALE = 2  # larger cells would show gaps where three smoothed regions meet
_CORNER_SIGNS = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
_MAX_LABEL_LENGTH = 16


def draw_map(noun_map: NounMap, style: FigureStyle, group: int | None = None) -> Figure:
    """Draw the groups or, given the number of one, its subgroups."""
    if not noun_map.cells:
        raise SemmapError(
            "These results have no map: nouns.enabled was false, or the corpus was too small."
        )
    grid = HexGrid(round(len(noun_map.cells) ** 0.5))
    groups, subgroups = np.array([(cell.group, cell.subgroup) for cell in noun_map.cells]).T
    rows, points, cell_regions = noun_map.groups, noun_map.points, groups
    if group is not None:
        parents = [row for row in rows if row.group == group]
        if not parents:
            numbers = ", ".join(str(row.group) for row in rows)
            raise SemmapError(f"The map has no group {group}; it has {numbers}.")
        rows = [row for row in noun_map.subgroups if row.parent == group] or parents
        # In release 0.1.0, a noun can belong to another group than its cell.
        points = [p for p in points if p.group == groups[p.row * grid.side + p.column] == group]
        cell_regions = np.where(groups == group, subgroups if subgroups.any() else groups, 0)
    canvas = _MapCanvas(grid, cell_regions, style)
    canvas.draw_regions(subgroups if group is None else cell_regions)
    canvas.draw_names(rows)
    labelled = canvas.draw_points(points)
    canvas.page.append_text(_format_caption(len(points), labelled, style))
    return canvas.page.finish_figure()


class _MapCanvas:
    """Fits the cells whose region is not 0 to the page. A label stays in its region."""

    def __init__(self, grid: HexGrid, cell_regions: Array, style: FigureStyle) -> None:
        self._grid, self._regions, self._style = grid, cell_regions, style
        shown = grid.centres[cell_regions > 0]
        origin, extent = shown.min(axis=0) - 0.6, np.ptp(shown, axis=0) + 1.2
        self._scale = (style.width_em - 2 * _MARGIN) / extent.max()
        size = style.width_em, extent[1] * self._scale + 2 * _MARGIN
        offset = (size - extent * self._scale) / 2
        self._transform = Affine2D().translate(*-origin).scale(self._scale).translate(*offset)
        self._centres = self._transform.transform(grid.centres)
        self._placer, self.page = LabelPlacer(size), Page(*size)
        regions = filter(None, np.unique(cell_regions).tolist())
        self._loops = {region: self._trace_cells(cell_regions == region) for region in regions}
        self._named_words: set[str] = set()

    def draw_regions(self, cell_subregions: Array) -> None:
        palette = _GREYS if self._style.is_greyscale else _COLOURS
        colours = colour_regions(self._grid, self._regions)
        for region, loops in self._loops.items():
            colour = palette[colours[region] % len(palette)]
            self._draw_outline(loops, facecolor=colour, linewidth=0, zorder=0)
            self._draw_outline(loops, fill=False, edgecolor="0.45", linewidth=0.5, zorder=2)
        if self._scale < _MIN_SUBGROUP_SCALE:
            return
        for subregion in filter(None, np.unique(cell_subregions)):
            self._draw_outline(
                self._trace_cells(cell_subregions == subregion),
                fill=False,
                edgecolor="0.76",
                linewidth=0.25,
                zorder=1,
            )

    def draw_names(self, rows: Sequence[GroupRow]) -> None:
        """Draw as many words of each name as the region's width allows."""
        for row in sorted(rows, key=lambda row: row.size):
            centres = self._centres[self._regions == row.group]
            width, words = self._scale * len(centres) ** 0.5, row.name.split(NAME_SEPARATOR)
            max_width = _MAX_NAME_WIDTH_RATIO * width
            while words[1:] and measure_width(NAME_SEPARATOR.join(words)) > max_width:
                words.pop()
            name = NAME_SEPARATOR.join(words)[:_MAX_LABEL_LENGTH]
            centre = self._place_label(
                centres.mean(axis=0), name, row.group, width / 2, _NAME_SCALE
            )
            if centre is not None:
                self.page.draw_text(centre.tolist(), name, color="white", bbox=_NAME_BOX)
                self._named_words.update(words)

    def draw_points(self, points: Sequence[NounRow]) -> list[NounRow]:
        """Label the `points` that fit, and return them. Words in a name come last."""
        area = self.page.width * self.page.height
        max_distance = max(_MIN_DISPLACEMENT, (area / max(len(points), 1)) ** 0.5 / 2)
        candidates, labelled = points[: int(area / _AREA_PER_CANDIDATE)], []
        for point in sorted(candidates, key=lambda point: point.label in self._named_words):
            cell = point.row * self._grid.side + point.column
            label = point.label[:_MAX_LABEL_LENGTH] + _format_mark(point)
            centre = self._place_label(
                self._centres[cell], label, self._regions[cell], max_distance
            )
            if centre is not None:
                self.page.draw_text(centre.tolist(), label)
                labelled.append(point)
        return labelled

    def _place_label(
        self, point: Array, label: str, region: int, max_distance: float, scale: float = 1
    ) -> Array | None:
        """Prefer a box inside the region. Where there is room to search, its centre suffices."""

        def is_inside(probes: Array, centres: Array) -> Array:
            points = (centres[:, None] + probes).reshape(-1, 2)
            crossings = np.sum(
                [loop.contains_points(points) for loop in self._loops[region]], axis=0
            )
            return np.asarray((crossings % 2).reshape(len(centres), -1).all(axis=1))

        corners = _CORNER_SIGNS * (measure_width(label) / 2 - _OVERHANG, 0.5 - _OVERHANG)
        for probes in [corners, np.zeros((1, 2))][: 1 + (max_distance > _MIN_DISPLACEMENT)]:
            is_allowed = partial(is_inside, probes)
            centre = self._placer.place_label(point, label, max_distance, scale, is_allowed)
            if centre is not None:
                return centre
        return None

    def _trace_cells(self, is_inside: Array) -> list[Path]:
        loops = trace_outline(self._grid.centres[is_inside], self._scale < _MAX_SMOOTHED_SCALE)
        return list(map(self._transform.transform_path, loops))

    def _draw_outline(self, loops: list[Path], **style: object) -> None:
        outline = Path.make_compound_path(*loops)
        self.page.axes.add_artist(PathPatch(outline, joinstyle="round", **style))


def _format_mark(point: NounRow) -> str:
    return "*" * point.sparse + "†" * bool(point.other_groups)


def _format_caption(point_count: int, labelled: Sequence[NounRow], style: FigureStyle) -> str:
    marks, label_count = "".join(map(_format_mark, labelled)), len(labelled)
    sentences = [
        style.choose_text(
            f"{label_count:,} of {point_count:,} words are shown. Dark boxes name the groups.",
            f"{point_count:,}語のうち{label_count:,}語を表示。白抜きはグループ名。",
        )
    ]
    if any(point.sense for point in labelled):
        sentences.append(style.choose_text("Digits number a noun's senses.", "数字は語義番号。"))
    if "†" in marks:
        sentences.append(
            style.choose_text("†: also in an adjacent group.", "†は隣のグループにも属する語。")
        )
    if "*" in marks:
        sentences.append(
            style.choose_text("*: sparse, in no group.", "*は用例が少ない未分類の語。")
        )
    return " ".join(sentences)
