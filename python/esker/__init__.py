"""Terrain from recipes, as NumPy arrays: the very surface that the `esker` command writes.

>>> recipe = esker.Recipe().world(size="16 km").layer("noise", type="ridged", amplitude=1500)
>>> heights = esker.Terrain(recipe).read()
"""

from . import _native
from ._errors import Error, InputError, SystemFailure, TerrainWarning
from ._recipe import Recipe, ops
from ._terrain import Terrain, load

__all__ = ["Error", "InputError", "Recipe", "SystemFailure", "Terrain", "TerrainWarning", "load", "ops"]
__version__ = _native.version()
