"""Seeded inputs: pictures with a source, networks, and a terrain."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import sparse, spatial

Array = NDArray[Any]
Rng = np.random.Generator


@dataclass(frozen=True)
class Scene:
    free: Array
    sources: Array
    speed: Array | None = None


def from_point(free: Array, at: tuple[int, int], speed: Array | None = None) -> Scene:
    sources = np.zeros_like(free)
    sources[at] = free[at] = True
    return Scene(free, sources, speed)


def discs(side: int, count: int, rng: Rng) -> Array:
    ink = np.zeros((side, side), np.uint8)
    for x, y, radius in rng.uniform([0, 0, side / 300], [side, side, side / 50], (count, 3)):
        cv2.circle(ink, (int(x), int(y)), int(radius), 1, -1)
    return ink > 0


def maze(side: int, corridor: int, wall: int, rng: Rng) -> Scene:
    """A depth-first maze, whose few long corridors give threads the least to share."""
    cells = (side - wall) // (corridor + wall)
    width = 2 * cells + 1
    unseen = np.zeros((width + 2, width), bool)
    unseen[1:-2:2, 1::2] = True
    fresh, free = bytearray(unseen.tobytes()), bytearray(width * width)
    trail, dice = [width + 1], iter(rng.integers(0, 12, cells * cells).tolist())
    fresh[trail[0]], free[trail[0]] = 0, 1
    while trail:
        at = trail[-1]
        ways = [step for step in (1, -1, width, -width) if fresh[at + 2 * step]]
        if ways:
            step = ways[next(dice) % len(ways)]
            free[at + step] = free[at + 2 * step] = 1
            fresh[at + 2 * step] = 0
            trail.append(at + 2 * step)
        else:
            trail.pop()
    widths = np.resize([wall, corridor], width)
    plan = np.array(free, bool).reshape(width, width)
    return from_point(plan.repeat(widths, 0).repeat(widths, 1), (wall, wall))


def scene(kind: str, side: int, seed: int) -> Scene:
    rng, middle = np.random.default_rng(seed), (side // 2, side // 2)
    empty = np.ones((side, side), bool)
    if kind in MAZES:
        return maze(side, *MAZES[kind], rng)
    if kind == "shapes":
        return Scene(empty, discs(side, 40, rng))
    if kind == "obstacles":
        free = ~discs(side, 500, rng)
        free[middle[0], :] = True  # so that the source is not walled in
        return from_point(free, middle)
    if kind == "smooth speed":
        blurred = cv2.resize(rng.uniform(0.2, 2, (12, 12)), (side, side), interpolation=2)
        return from_point(empty, middle, blurred.clip(0.1).astype("f4"))
    if kind == "rough speed":
        return from_point(empty, middle, (100 ** -rng.random((side, side))).astype("f4"))
    return from_point(empty, middle)


MAZES = {"maze 14": (14, 2), "maze 11": (11, 2), "maze 4": (4, 1), "maze 1": (1, 1)}
WALLED = ["obstacles", *MAZES]
KINDS = ["open", "shapes", *WALLED, "smooth speed", "rough speed"]


def network(kind: str, count: int, seed: int) -> sparse.coo_array:
    """Weights above the diagonal: of every pair, or of the sides of a triangulation."""
    rng = np.random.default_rng(seed)
    places = rng.random((count, 2))
    places = places[np.lexsort((places[:, 0], (places[:, 1] * count**0.5).round()))]
    if kind == "dense":
        first, second = np.triu_indices(count, 1)
    else:
        corners = np.sort(spatial.Delaunay(places).simplices)
        first, second = np.unique(corners[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2), axis=0).T
    weights = np.hypot(*(places[first] - places[second]).T) * rng.uniform(1, 3, len(first))
    return sparse.coo_array((weights, (first, second)), (count, count))


def hills(side: int, seed: int) -> Array:
    coarse = np.random.default_rng(seed).random((14, 14)) * side / 25
    return np.asarray(cv2.resize(coarse, (side, side), interpolation=2), "f4")


def waves(shape: tuple[int, ...], seed: int) -> Array:
    """A smooth array of both signs, with a few hills along each axis."""
    random, total = np.random.default_rng(seed), np.zeros(shape)
    places = np.meshgrid(*[np.linspace(0, 1, side) for side in shape], indexing="ij", sparse=True)
    for _ in range(6):
        phase = sum(random.uniform(-12, 12) * place for place in places)
        total += np.sin(phase + random.uniform(0, 7)) / 2
    return total
