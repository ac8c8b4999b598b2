"""A recipe, checked and ready to be asked."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._errors import InputError
from ._recipe import Recipe
from ._values import Doubles, Floats, Path, Progress, Window


def load(path: Path, *, seed: int | None = None, threads: int = 0, progress: Progress | None = None) -> Terrain:
    """The terrain of a recipe file or a heightmap."""
    recipe = Recipe.load(path)
    return Terrain(recipe if seed is None else recipe.seed(seed), threads=threads, progress=progress)


class Terrain:
    """A recipe, checked and ready. It never changes, and any number of threads may use it at once.

    Lengths are metres: x runs east, y north and z up. On a planet, x and y are degrees of longitude and latitude.
    A window is (column, row, width, height), from the north-west corner. `progress` is called with a stage's name and
    its share done, from any thread; what it raises stops the work.
    """

    __module__ = "esker"

    def __init__(self, recipe: Recipe, *, threads: int = 0, progress: Progress | None = None) -> None:
        """`threads` is the most that one call uses; 0 is one a core."""
        if not isinstance(recipe, Recipe):
            raise TypeError(f"Terrain takes a Recipe, not {type(recipe).__name__}; for a file, use esker.load")
        self._recipe = recipe.copy()
        self._threads = operator.index(threads)
        self._regridding: list[tuple[Any, ...]] = []  # The native methods that led from the recipe's grid to this.
        self._hold(_native.Terrain(recipe._native, self._threads, progress))

    def _hold(self, native: _native.Terrain) -> None:
        self._native = native
        self._origin, self._size, self._spacing, self._shape, self._wrap, self._planet = native.grid()

    @property
    def recipe(self) -> Recipe:
        """A copy of the recipe that it was made from."""
        return self._recipe.copy()

    @property
    def shape(self) -> tuple[int, int]:
        """The (rows, columns) of the whole map. A world that wraps leaves out its repeated edges."""
        return self._shape

    @property
    def origin(self) -> tuple[float, float]:
        """The (x, y) of the south-west corner."""
        return self._origin

    @property
    def size(self) -> tuple[float, float]:
        """The world's extent along (x, y)."""
        return self._size

    @property
    def spacing(self) -> tuple[float, float]:
        """The distance between samples along (x, y)."""
        return self._spacing

    @property
    def wrap(self) -> bool:
        """Whether the world repeats."""
        return self._wrap

    @property
    def planet(self) -> bool:
        """Whether the world is a planet."""
        return self._planet

    @property
    def crs(self) -> str | None:
        """The coordinate system as WKT, if the world has one."""
        return self._native.crs() or None

    @property
    def sea_level(self) -> float | None:
        """The height of the sea, if there is one."""
        return self._native.sea_level()

    def with_resolution(self, columns: int, rows: int | None = None) -> Terrain:
        """The same land on another grid, sharing what has been baked. One number counts along the longer side."""
        return self._regrid("with_resolution", operator.index(columns), None if rows is None else operator.index(rows))

    def read(
        self,
        window: Window | None = None,
        *,
        field: str | None = None,
        out: Floats | None = None,
        progress: Progress | None = None,
    ) -> Floats:
        """The heights, or a field, of the whole map or a window: float32, with row 0 north and NaN for a void.

        `out`, if given, is filled and returned.
        """
        rectangle = self._rectangle(window)
        out = output((rectangle[3], rectangle[2]), out)
        self._native.read(field, rectangle, out, progress)
        return out

    def coordinates(self, window: Window | None = None) -> tuple[Doubles, Doubles]:
        """The x of each column, and the y of each row."""
        column, row, width, height = self._rectangle(window)
        x, y = np.empty(width), np.empty(height)
        self._native.positions(column, row, x, y)
        return x, y

    def _rectangle(self, window: Window | None) -> tuple[int, int, int, int]:
        if window is None:
            return 0, 0, self._shape[1], self._shape[0]
        try:
            column, row, width, height = map(operator.index, window)
        except (TypeError, ValueError):
            raise InputError(f"a window is four whole numbers, (column, row, width, height), not {window!r}") from None
        if width < 1 or height < 1:
            raise InputError(f"the window {window!r} is empty")
        if max(abs(column), abs(row), width, height, width * height) >= 2**60:
            raise InputError(f"the window {window!r} is too large or too far away")
        return column, row, width, height

    def _regrid(self, *step: Any) -> Terrain:
        other = type(self).__new__(type(self))
        other._recipe, other._threads, other._regridding = self._recipe, self._threads, [*self._regridding, step]
        other._hold(getattr(self._native, step[0])(*step[1:]))
        return other

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a terrain holds no array to share")
        return self.read() if dtype is None else self.read().astype(dtype, copy=False)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._recipe, self._threads, self._regridding

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._recipe, self._threads, self._regridding = state
        native = _native.Terrain(self._recipe._native, self._threads, None)
        for method, *arguments in self._regridding:
            native = getattr(native, method)(*arguments)
        self._hold(native)

    def __repr__(self) -> str:
        rows, columns = self._shape
        extent = "a planet" if self._planet else "{:.7g} x {:.7g} m".format(*self._size)
        return f"<esker.Terrain: {extent}, {columns} columns x {rows} rows>"


def output(shape: tuple[int, ...], out: Floats | None) -> Floats:
    """The caller's array, if the extension can fill it in place, or a new one."""
    if out is None:
        return np.empty(shape, np.float32)
    if not isinstance(out, np.ndarray) or out.dtype != np.float32 or out.shape != shape:
        given = f"{out.dtype} of shape {out.shape}" if isinstance(out, np.ndarray) else type(out).__name__
        raise InputError(f"out must be a float32 array of shape {shape}, not {given}")
    if not (out.flags.c_contiguous and out.flags.writeable and out.flags.aligned):
        raise InputError("out must be writeable, aligned and C-contiguous")
    return out
