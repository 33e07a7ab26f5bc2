"""scikit-fmm's three functions, in one to three dimensions: `from isofront import skfmm`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._layout import Layout, is_by_column

__all__ = ["distance", "extension_velocities", "travel_time"]

Result = NDArray[np.float64]
_SLOWEST = float(np.finfo(float).eps)


def distance(
    phi: ArrayLike,
    dx: ArrayLike = 1.0,
    self_test: bool = False,
    order: int = 2,
    narrow: float = 0.0,
    periodic: ArrayLike = False,
) -> Result:
    """How far each cell is from where `phi` crosses 0, with the sign of `phi`.

    phi: may be masked, and nothing passes through a masked cell.
    dx: the side of a cell, or one for each axis.
    self_test: has no effect.
    order: 1 or 2.
    narrow: if above 0, where the march stops.
    periodic: whether the two ends of every axis are joined, or one answer for each axis.

    If any cell is masked or was not reached, the result is a masked array.
    """
    return _march(phi, dx, self_test, order, narrow, periodic)[0]


def travel_time(
    phi: ArrayLike,
    speed: ArrayLike,
    dx: ArrayLike = 1.0,
    self_test: bool = False,
    order: int = 2,
    narrow: float = 0.0,
    periodic: ArrayLike = False,
) -> Result:
    """When a front that sets off from where `phi` crosses 0 reaches each cell, on either side.

    speed: of the front in each cell. One that is masked, or 0 or less, blocks it.

    The other arguments are those of `distance`.
    """
    speeds = np.ma.filled(_numbers("speed", speed), 0)
    if not speeds.min() >= _SLOWEST:
        speeds = np.where(speeds >= _SLOWEST, speeds, 0)
    return _march(phi, dx, self_test, order, narrow, periodic, speeds=speeds)[0]


def extension_velocities(
    phi: ArrayLike,
    speed: ArrayLike,
    dx: ArrayLike = 1.0,
    self_test: bool = False,
    order: int = 2,
    ext_mask: ArrayLike | None = None,
    narrow: float = 0.0,
    periodic: ArrayLike = False,
) -> tuple[Result, Result]:
    """The signed distance, and the `speed` at the contour carried out along the normals.

    ext_mask: true where `speed` is not to be used, so that it is taken from the other side.

    The other arguments are those of `distance`.
    """
    values = np.asarray(_numbers("speed", speed))
    ignored = None if ext_mask is None else np.asarray(ext_mask)
    options = dx, self_test, order, narrow, periodic
    distances, extended = _march(phi, *options, values=values, ignored=ignored)
    return distances, extended


def _numbers(name: str, given: ArrayLike) -> NDArray[Any]:
    array = np.asanyarray(given)
    if array.dtype.kind not in "biuf" or array.ndim == 0 or array.size == 0:
        raise ValueError(f"{name} must be an array of real numbers, with one to three dimensions")
    return array


def _march(
    phi: ArrayLike,
    dx: ArrayLike,
    self_test: bool,
    order: int,
    narrow: float,
    periodic: ArrayLike,
    speeds: NDArray[Any] | None = None,
    values: NDArray[Any] | None = None,
    ignored: NDArray[Any] | None = None,
) -> list[Result]:
    given = _numbers("phi", phi)
    levels = np.asarray(given)
    if self_test not in (0, 1):
        raise ValueError("self_test must be 0 or 1")
    if order not in (1, 2):
        raise ValueError("order must be 1 or 2")
    if not narrow >= 0:
        raise ValueError("narrow must be 0 or more")
    if any(
        array is not None and array.shape != levels.shape for array in (speeds, values, ignored)
    ):
        raise ValueError("speed and ext_mask must have the shape of phi")
    layout = Layout(levels.shape, is_by_column(levels))
    spacing = layout.each_axis("dx", dx)
    if not all(side > 0 for side in spacing):
        raise ValueError("dx must be greater than zero")

    distances, extended, has_gaps = _core.level_set(
        layout.floats(levels),
        layout.flags(np.ma.getmaskarray(given) if np.ma.is_masked(given) else None),
        None if speeds is None else layout.floats(speeds),
        None if values is None else layout.floats(values),
        layout.flags(ignored),
        layout.cell(spacing),
        layout.xyz([bool(each) for each in layout.each_axis("periodic", periodic)], False),
        int(order),
        narrow if 0 < narrow < np.inf else None,
    )
    results = [layout.grid(flat) for flat in (distances, extended) if flat is not None]
    if has_gaps and (gaps := np.isinf(results[0])).any():
        for result in results:
            result[gaps] = 0
        return [np.ma.MaskedArray(result, gaps.copy()) for result in results]
    return results
