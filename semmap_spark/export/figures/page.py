"""A figure of a given printed width, whose coordinates are in em from the top left."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from semmap_spark.errors import SemmapError
from semmap_spark.export.figures.labels import wrap_text

FORMATS = ("svg", "png", "pdf")
_LINE_SPACING, _BASELINE_OFFSET = 1.5, 0.38  # em
_FONT = Path(getattr(find_spec("matplotlib_fontja"), "origin", "")).parent / "fonts/ipaexg.ttf"
# PNG and PDF use `_FONT`. An SVG holds text, which its viewer sets in the first installed family.
_SVG_FAMILIES = ["IPAexGothic", "Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "sans-serif"]
_POINTS_PER_EM, _POINTS_PER_INCH, _MILLIMETRES_PER_INCH = 7, 72, 25.4
_TARGET_PIXEL_WIDTH, _MIN_DPI, _MAX_DPI = 1600, 150, 600
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class FigureStyle:
    """Text is 7 points at any width, so a narrower figure has fewer labels."""

    width_mm: float = 170
    is_greyscale: bool = False
    language: Literal["en", "ja"] = "en"

    @property
    def width_em(self) -> float:
        return self.width_mm / _MILLIMETRES_PER_INCH * _POINTS_PER_INCH / _POINTS_PER_EM

    def choose_text(self, english: str, japanese: str) -> str:
        return japanese if self.language == "ja" else english


def save_figure(figure: Figure, path: Path) -> None:
    """Write `figure` in the format that the suffix of `path` names."""
    if (suffix := path.suffix[1:].lower()) not in FORMATS:
        raise SemmapError(f"{path} must end in .{', .'.join(FORMATS[:-1])} or .{FORMATS[-1]}.")
    dpi = np.clip(_TARGET_PIXEL_WIDTH / figure.get_figwidth(), _MIN_DPI, _MAX_DPI)
    # Matplotlib warns of every rare kanji that the font lacks.
    with (
        warnings.catch_warnings(action="ignore"),
        rc_context({"svg.hashsalt": "semmap", "svg.fonttype": "none", "pdf.fonttype": 42}),
    ):
        figure.savefig(path, dpi=dpi, metadata=_NO_DATE.get(suffix))


class Page:
    """`height` grows with each line that is appended below the drawing."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height, self._figure = width, height, Figure()
        self.axes = self._figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        self._font = FontProperties(family=_SVG_FAMILIES, fname=_FONT, size=_POINTS_PER_EM)

    def draw_text(self, point: Sequence[float], text: str, **style: object) -> None:
        """Draw `text` with the centre of its em box, or its start if ha="left", at `point`."""
        x, y = point[0], point[1] + _BASELINE_OFFSET
        label = self.axes.text(x, y, text, fontproperties=self._font, ha="center", parse_math=False)
        label.update(style)

    def append_text(self, text: str, indent: float = 0.5) -> float:
        """Draw wrapped `text` below everything else, and return the y of its first line."""
        first_y = self.height + _LINE_SPACING / 2
        for line in wrap_text(text, self.width - indent - 0.5):
            self.draw_text((indent, self.height + _LINE_SPACING / 2), line, ha="left")
            self.height += _LINE_SPACING
        return first_y

    def finish_figure(self) -> Figure:
        inches_per_em = _POINTS_PER_EM / _POINTS_PER_INCH
        self._figure.set_size_inches(self.width * inches_per_em, self.height * inches_per_em)
        self.axes.set(xlim=(0, self.width), ylim=(self.height, 0))
        return self._figure
