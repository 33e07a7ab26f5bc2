"""From arrays of any shape, dtype and order to the pages of rows that the core takes, and back."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

T = TypeVar("T")
Scalar = TypeVar("Scalar", bound=np.generic)


def is_by_column(array: NDArray[Any]) -> bool:
    return array.flags.f_contiguous and not array.flags.c_contiguous


class Layout:
    """Which of an array's axes are x, y and z. In Fortran order they are reversed."""

    def __init__(self, shape: Sequence[int], by_column: bool = False) -> None:
        self.shape, self.by_column = tuple(shape), by_column
        axes = range(len(shape)) if by_column else reversed(range(len(shape)))
        # An axis of length 1 would only make the rows short.
        self.axes = [axis for axis in axes if shape[axis] != 1] or [0]
        if len(self.axes) > 3:
            raise ValueError(f"an array may have up to three dimensions, not {len(self.axes)}")
        self.sides = self.xyz(self.shape, 1)

    def xyz(self, values: Sequence[T], rest: T) -> list[T]:
        """From one value for each of the array's axes."""
        return [values[axis] for axis in self.axes] + [rest] * (3 - len(self.axes))

    def each_axis(self, name: str, value: ArrayLike) -> list[Any]:
        """From one value for all of the array's axes, or one for each."""
        values = np.asarray(value)
        if values.ndim == 0:
            return [values.item()] * len(self.shape)
        if values.shape != (len(self.shape),):
            raise ValueError(f"{name} must be one value, or one for each of {len(self.shape)} axes")
        return list(values.tolist())

    def cell(self, spacing: Sequence[float]) -> list[float]:
        return self.xyz(spacing, spacing[self.axes[0]])

    def floats(self, array: NDArray[Any]) -> NDArray[Any]:
        return self._pages(array, np.float32 if array.dtype == np.float32 else np.float64)

    def flags(self, array: NDArray[Any] | None) -> NDArray[np.uint8] | None:
        return None if array is None else self._pages(array, np.bool_).view(np.uint8)

    def _pages(self, array: NDArray[Any], dtype: type) -> NDArray[Any]:
        if array.shape != self.shape:
            raise ValueError(f"an array has the shape {array.shape}, where {self.shape} is needed")
        pages: NDArray[Any] = np.ascontiguousarray(array.T if self.by_column else array, dtype)
        return (pages if pages.flags.aligned else pages.copy()).reshape(self.sides[::-1])

    def grid(self, flat: NDArray[Scalar]) -> NDArray[Scalar]:
        """From one value for each cell."""
        return flat.reshape(self.shape, order="F" if self.by_column else "C")

    def vectors(self, xyz: NDArray[Scalar]) -> NDArray[Scalar]:
        """From rows of x, y and z."""
        result = np.zeros((len(xyz), len(self.shape)), xyz.dtype)
        result[:, self.axes] = xyz[:, : len(self.axes)]
        return result

    def points(self, points: ArrayLike) -> NDArray[np.float64]:
        """Rows in array order, from one point or several. Each must lie in the array."""
        rows, count = np.asarray(points, dtype=float), len(self.shape)
        if rows.size == 0 or rows.ndim > 2 or (count > 1 and rows.shape[-1:] != (count,)):
            raise ValueError(f"give one or more points, each with {count} coordinates")
        rows = rows.reshape(-1, count)
        is_in = ((rows >= -0.5) & (rows < np.subtract(self.shape, 0.5))).all(axis=1)
        if not is_in.all():
            point = tuple(rows[~is_in][0].tolist())
            raise IndexError(f"the point {point} lies outside an array of shape {self.shape}")
        return rows

    def cells(self, points: ArrayLike) -> list[list[int]]:
        """The x, y and z of the cell that holds each point."""
        return [self.xyz(row, 0) for row in nearest(self.points(points)).tolist()]


def nearest(points: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.floor(points + 0.5).astype(np.intp)
