"""Distance fields from sources, among walls."""

from collections.abc import Callable, Sequence
from functools import cached_property
from os import PathLike
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._layout import Layout, is_by_column, nearest

Method = Literal["fmm", "fmm2", "exact", "heap", "dijkstra"]


class Measure(NamedTuple):
    method: Method = "fmm"
    cell: Sequence[float] | None = None
    wraps: Sequence[bool] = (False, False, False)
    radius: float | None = None
    max_distance: float | None = None


class Field:
    """The distance from the nearest source to every cell, or the time where there are speeds."""

    def __init__(
        self, core: _core.Field, layout: Layout, upright: Callable[[], "Field"] | None = None
    ) -> None:
        self._core, self._layout = core, layout
        # A field that was solved in Fortran order would be drawn on its side.
        self._solve_upright = upright

    @cached_property
    def distance(self) -> NDArray[np.float64]:
        """Infinite on walls and where unreached. It is read-only."""
        distance = self._layout.grid(self._core.distance())
        distance.flags.writeable = False
        return distance

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """Each cell's nearest source, or -1. A mask's shapes count in C order."""
        return self._layout.grid(self._core.labels())

    @cached_property
    def flow(self) -> NDArray[np.float32]:
        """Each cell's unit step towards its source, along one more axis at the end."""
        steps = self._layout.vectors(self._core.flow().reshape(-1, 3))
        return np.stack([self._layout.grid(part) for part in steps.T], axis=-1)

    def path(self, target: ArrayLike) -> NDArray[np.float64]:
        """A row for each point from the nearest source to a cell. It may raise `NoRoute`."""
        (cell,) = self._layout.cells(target)
        points = self._core.path(cell)
        if points is None:
            raise _core.NoRoute(f"there is no way to {target!r}")
        return self._layout.vectors(points)

    def extend(self, values: ArrayLike) -> NDArray[np.float64]:
        """What an array holds at the sources, carried out along the paths. NaN where unreached."""
        return self._layout.grid(self._core.extend(self._layout.floats(np.asarray(values))))

    def save(self, file: str | PathLike[str], targets: ArrayLike | None = None) -> None:
        """Draws the field, and the paths to any targets, as PNG, JPEG, SVG or GIF."""
        upright = self._upright()
        upright._core.save(file, [] if targets is None else upright._layout.cells(targets))

    def _upright(self) -> "Field":
        return self._solve_upright() if self._solve_upright else self

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.distance, dtype) if copy else np.asarray(self.distance, dtype)

    def __repr__(self) -> str:
        return f"<isofront.Field of shape {self._layout.shape}>"

    def _repr_png_(self) -> bytes:
        return self._upright()._core.png()


def field(
    sources: ArrayLike,
    walls: ArrayLike | None = None,
    speed: ArrayLike | None = None,
    *,
    shape: Sequence[int] | None = None,
    spacing: ArrayLike = 1.0,
    method: Method = "fmm",
    wrap: ArrayLike = False,
    radius: float | None = None,
    max_distance: float | None = None,
) -> Field:
    """Marches out from some sources, in one to three dimensions.

    sources: a point, several, or a boolean array. Points may lie between cells.
    walls: true where nothing passes.
    speed: for each cell, which makes the result a time. A speed of 0, or a masked one, is a wall.
    shape: that of the grid, if no array gives it.
    spacing: the side of a cell, or one for each axis.
    method: "fmm" is first order, "fmm2" is second order, and "exact" is the true distance.
    wrap: whether the two ends of every axis are joined, or one answer for each axis.
    radius: how far to keep from every wall.
    max_distance: where the march stops.
    """
    given = np.asarray(sources)
    mask = given if given.dtype == np.bool_ else None
    blocked = None if walls is None else np.asarray(walls)
    speeds = None if speed is None else np.ma.filled(np.asanyarray(speed), 0)
    arrays = [array for array in (speeds, blocked, mask) if array is not None]
    if shape is None and not arrays:
        raise ValueError("give walls, a speed or a shape, to say how large the grid is")
    sides = arrays[0].shape if shape is None else shape

    def solve(by_column: bool) -> Field:
        layout = Layout(sides, by_column)
        flags = layout.flags(blocked)
        points = np.empty((0, len(sides))) if mask is not None else layout.points(given)
        if blocked is not None and (is_on := blocked[tuple(nearest(points).T)] != 0).any():
            raise ValueError(f"the source {tuple(points[is_on][0].tolist())} lies on a wall")
        cell = layout.cell(layout.each_axis("spacing", spacing))
        wraps = layout.xyz([bool(each) for each in layout.each_axis("wrap", wrap)], False)
        core = _core.field(
            layout.sides,
            flags,
            [layout.xyz(point, 0.0) for point in points.tolist()],
            layout.flags(mask),
            None if speeds is None else layout.floats(speeds),
            Measure(method, cell, wraps, radius, max_distance),
        )
        return Field(core, layout, (lambda: solve(False)) if by_column else None)

    # The order of a mask's labels, and the axis that Dijkstra can wrap, must not depend on memory.
    may_turn = mask is None and method != "dijkstra"
    return solve(may_turn and bool(arrays) and is_by_column(arrays[0]))
