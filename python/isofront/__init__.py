"""Distance fields and shortest paths by very fast Fast Marching.

Points are in array order: (row, column), or (page, row, column).
"""

from . import skfmm
from ._core import VERSION as __version__
from ._core import NoRoute
from ._field import Field, field
from ._maze import Maze, maze
from ._table import Table, table
from ._terrain import Walk, terrain

__all__ = [
    "Field",
    "Maze",
    "NoRoute",
    "Table",
    "Walk",
    "__version__",
    "field",
    "maze",
    "skfmm",
    "table",
    "terrain",
]
