"""The shortest walk over heights."""

from functools import cached_property
from os import PathLike
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core


class Walk:
    """A walk over a surface. Lengths and heights are in one unit."""

    def __init__(self, core: _core.Walk) -> None:
        self._core = core
        self.path: NDArray[np.float64] = core.path()[:, 1::-1].copy()
        """A (row, column) for each point, from the start to the end."""
        self.profile: NDArray[np.float64] = np.array(core.profile())
        """For each point, the distance so far and the height."""
        self.length, self.ascent, self.descent, self.steepest = core.figures()

    @cached_property
    def distance(self) -> NDArray[np.float64]:
        """The length of the walk to every cell."""
        return self._core.distance().reshape(self._core.sides()[1::-1])

    def save(self, file: str | PathLike[str]) -> None:
        """Draws the walk on a shaded map, as PNG, JPEG or SVG."""
        self._core.save(file)

    def __repr__(self) -> str:
        return f"<isofront.Walk {self.length:.1f} long, climbing {self.ascent:.1f}>"

    def _repr_png_(self) -> bytes:
        return self._core.png()


def terrain(
    heights: str | PathLike[str] | ArrayLike,
    start: tuple[int, int],
    end: tuple[int, int],
    *,
    walls: ArrayLike | None = None,
    spacing: float | tuple[float, float] | None = None,
    max_slope: float | None = None,
    neighbours: Literal[8, 16, 32] = 8,
) -> Walk:
    """The shortest walk between two cells. Raises `NoRoute` if there is none.

    heights: an array, in which NaN or a masked cell is blocked, or a file such as a GeoTIFF.
    start, end: each a (row, column).
    spacing: the side of a cell, or the distances between rows and between columns.
    max_slope: in degrees.
    neighbours: how many cells a step can reach. More give straighter walks.
    """
    if not isinstance(heights, str | PathLike):
        heights = _page(np.ma.filled(np.asanyarray(heights, dtype=float), np.nan), np.float64)
    if min(*start, *end) < 0:
        raise IndexError("a row or a column is negative")
    blocked = None if walls is None else _page(np.asarray(walls), np.bool_).view(np.uint8)
    dy, dx = np.broadcast_to(np.asarray(spacing, dtype=float), 2).tolist()
    cell = None if spacing is None else (dx, dy)
    ends = [(column, row) for row, column in (start, end)]
    return Walk(_core.terrain(heights, ends, blocked, cell, max_slope, neighbours))


def _page(array: NDArray[np.generic], dtype: type) -> NDArray[np.generic]:
    if array.ndim != 2:
        raise ValueError(f"terrain has rows and columns, not the shape {array.shape}")
    return np.require(array, dtype, ["C", "A"])[np.newaxis]
