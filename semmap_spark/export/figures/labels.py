"""Positioning labels near their points without overlaps. Lengths are in em."""

from collections.abc import Callable
from unicodedata import east_asian_width

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from semmap_spark.numeric.arrays import Array

_PIXELS_PER_EM = 4  # resolution of the occupancy grid
_PADDING, _LINE_HEIGHT, _NARROW_WIDTH = 0.5, 1.25, 0.62


def measure_width(label: str) -> float:
    return sum(1 if east_asian_width(letter) in "WFA" else _NARROW_WIDTH for letter in label)


def wrap_text(text: str, width: float) -> list[str]:
    """Return lines no wider than `width`, broken at spaces, or anywhere in a longer word."""
    lines = [""]
    for word in text.split(" "):
        for piece in word if measure_width(word) > width else [word]:
            if measure_width(lines[-1] + piece) > width:
                lines.append("")
            lines[-1] += piece
        lines[-1] += " "
    return [line.rstrip() for line in lines]


class LabelPlacer:
    """Allocates boxes for labels in an area of `size`, in the order of the requests."""

    def __init__(self, size: tuple[float, float]) -> None:
        self._occupied = np.zeros((np.array(size) * _PIXELS_PER_EM).astype(int), bool)

    def reserve_points(self, points: Array) -> None:
        """Keep labels off the markers at the (points, 2) `points`."""
        for x, y in np.rint(points * _PIXELS_PER_EM).astype(int):
            self._occupied[x - 1 : x + 1, y - 1 : y + 1] = True

    def place_label(
        self,
        point: Array,
        label: str,
        max_distance: float,
        scale: float = 1,
        is_allowed: Callable[[Array], Array] | None = None,
    ) -> Array | None:
        """Return the centre of the free box nearest to `point`, or None if there is none.

        `scale` enlarges the box, and `is_allowed` masks the (candidates, 2) centres.
        """
        extent = np.array([measure_width(label) + _PADDING, _LINE_HEIGHT])
        box = np.ceil(extent * scale * _PIXELS_PER_EM).astype(int)
        margin = box / 2 + max_distance * _PIXELS_PER_EM
        left, top = np.maximum(point * _PIXELS_PER_EM - margin, 0).astype(int)
        right, bottom = np.ceil(point * _PIXELS_PER_EM + margin).astype(int)
        window = self._occupied[left:right, top:bottom]
        if (box > window.shape).any():
            return None
        is_blocked = sliding_window_view(window, box[0], 0).any(axis=-1)
        corners = np.argwhere(~sliding_window_view(is_blocked, box[1], 1).any(axis=-1))
        centres: Array = (corners + box / 2 + (left, top)) / _PIXELS_PER_EM
        if is_allowed and len(centres):
            is_kept = is_allowed(centres)
            corners, centres = corners[is_kept], centres[is_kept]
        if not len(centres):
            return None
        x, y = corners[best := np.linalg.norm(centres - point, axis=1).argmin()]
        window[x : x + box[0], y : y + box[1]] = True
        return np.asarray(centres[best])
