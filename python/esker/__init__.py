"""Terrain from recipes, as NumPy arrays: the very surface that the `esker` command writes.

>>> recipe = esker.Recipe().world(size="16 km").layer("noise", type="ridged", amplitude=1500)
>>> heights = esker.Terrain(recipe).read()
"""

from . import _native
from ._batch import Batch
from ._errors import Error, InputError, SystemFailure, TerrainWarning
from ._features import Feature
from ._recipe import Recipe, ops
from ._terrain import Hit, Mesh, Terrain, load
from ._tiles import Tile, TileSelector

__all__ = [
    "Batch",
    "Error",
    "Feature",
    "Hit",
    "InputError",
    "Mesh",
    "Recipe",
    "SystemFailure",
    "Terrain",
    "TerrainWarning",
    "Tile",
    "TileSelector",
    "load",
    "ops",
]
__version__ = _native.version()
