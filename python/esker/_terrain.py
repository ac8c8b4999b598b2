"""A recipe, checked and ready to be asked."""

from __future__ import annotations

import dataclasses
import functools
import json
import math
import operator
import os
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _cluster
from ._errors import InputError
from ._features import KINDS, Feature
from ._native import Terrain as NativeTerrain
from ._recipe import Recipe, replay
from ._values import Doubles, Floats, Path, Progress, Value, Window, broadcast, plain_keys, real_array, vectors

if TYPE_CHECKING:
    import xarray

NOTEBOOK_PIXELS = 400
WIDEST_WINDOW = 2**24 + 1  # Samples. Only a planet's grid can have more.


class Grid(NamedTuple):
    origin: tuple[float, float]
    size: tuple[float, float]
    spacing: tuple[float, float]
    shape: tuple[int, int]
    wrap: bool
    planet: bool


# These are no tuples, so that a later release can add to them.
@dataclasses.dataclass(frozen=True, eq=False)
class Hit:
    """Where rays meet the ground. One that misses has an infinite distance, and NaN for the rest."""

    __module__ = "esker"

    position: Doubles
    normal: Doubles
    distance: Doubles


@dataclasses.dataclass(frozen=True, eq=False)
class Mesh:
    """Arrays of shape (n, 3). Positions are from `origin`, and triangles run counter-clockwise from above."""

    __module__ = "esker"

    origin: tuple[float, float, float]
    positions: Floats
    normals: Floats
    triangles: NDArray[np.uint32]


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
        self._native = NativeTerrain(recipe._native, self._threads, progress)

    # Made at first use after unpickling, since an error while unpickling hangs a multiprocessing pool.
    @functools.cached_property
    def _native(self) -> NativeTerrain:
        return cast(NativeTerrain, replay(NativeTerrain(self._recipe._native, self._threads, None), self._regridding))

    @functools.cached_property
    def _grid(self) -> Grid:
        return Grid(*self._native.grid())

    @property
    def recipe(self) -> Recipe:
        """A copy of the recipe that it was made from."""
        return self._recipe.copy()

    @property
    def shape(self) -> tuple[int, int]:
        """The (rows, columns) of the whole map. A world that wraps leaves out its repeated edges."""
        return self._grid.shape

    @property
    def origin(self) -> tuple[float, float]:
        """The (x, y) of the south-west corner."""
        return self._grid.origin

    @property
    def size(self) -> tuple[float, float]:
        """The world's extent along (x, y)."""
        return self._grid.size

    @property
    def spacing(self) -> tuple[float, float]:
        """The distance between samples along (x, y)."""
        return self._grid.spacing

    @property
    def wrap(self) -> bool:
        """Whether the world repeats."""
        return self._grid.wrap

    @property
    def planet(self) -> bool:
        """Whether the world is a planet."""
        return self._grid.planet

    @property
    def endless(self) -> bool:
        """Whether the land has no edge, so that `shape`, `origin` and `size` are only its default window's."""
        return self._native.endless()

    @property
    def crs(self) -> str | None:
        """The coordinate system as WKT, if the world has one."""
        return self._native.crs() or None

    @property
    def sea_level(self) -> float | None:
        """The height of the sea, if there is one."""
        return self._native.sea_level()

    @property
    def fields(self) -> list[str]:
        """The names that `field=` and `field_at` take: the recipe's own, then those that every terrain has."""
        return self._native.fields()

    @property
    def feature_names(self) -> list[str]:
        """The names that `features` takes: layers by their own names, and the last of each op by the op's."""
        return self._native.feature_names()

    def with_spacing(self, metres: float) -> Terrain:
        """The same land on the coarsest grid whose samples are at most this far apart."""
        return self._regrid("with_spacing", float(metres))

    def with_resolution(self, columns: int, rows: int | None = None, /) -> Terrain:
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
        out = destination((rectangle[3], rectangle[2]), out)
        self._native.read(field, rectangle, out, progress)
        return out

    def coordinates(self, window: Window | None = None) -> tuple[Doubles, Doubles]:
        """The x of each column, and the y of each row."""
        column, row, width, height = self._rectangle(window)
        x, y = np.empty(width), np.empty(height)
        self._native.positions(column, row, x, y)
        return x, y

    def height(self, x: ArrayLike, y: ArrayLike, *, progress: Progress | None = None) -> Floats:
        """The ground at points; x and y broadcast. Between samples, the ground is the triangles of `mesh`."""
        return self._sample(None, x, y, progress)

    def field_at(self, name: str, x: ArrayLike, y: ArrayLike, *, progress: Progress | None = None) -> Floats:
        """A field at points, as `height` gives the ground."""
        return self._sample(name, x, y, progress)

    def normal(self, x: ArrayLike, y: ArrayLike, *, progress: Progress | None = None) -> Doubles:
        """The ground's unit normals at points, along a last axis of 3. They are continuous."""
        at = points(x, y)
        out = np.empty((*at.shape[:-1], 3))
        self._native.normals(at, out, progress)
        return out

    def cast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        *,
        max_distance: float = math.inf,
        progress: Progress | None = None,
    ) -> Hit:
        """Where rays first meet the ground within `max_distance` metres. The two are (..., 3), and broadcast."""
        origins, directions = broadcast(origin=vectors("origin", origin), direction=vectors("direction", direction))
        out = np.full((*origins.shape[:-1], 7), np.nan)
        out[..., 6] = np.inf
        self._native.cast(np.array(origins, order="C"), np.array(directions, order="C"), max_distance, out, progress)
        return Hit(out[..., :3], out[..., 3:6], out[..., 6][()])

    def mesh(
        self, window: Window | None = None, *, max_error: float | None = None, progress: Progress | None = None
    ) -> Mesh:
        """Two triangles a cell or, given `max_error`, as few as stay within that many metres of every sample."""
        if window is None and self.wrap and not self.planet:  # With the repeated edges, so that copies meet.
            window = 0, 0, self.shape[1] + 1, self.shape[0] + 1
        return Mesh(*self._native.mesh(self._rectangle(window), max_error, progress))

    def features(self, name: str, window: Window | None = None, *, progress: Progress | None = None) -> list[Feature]:
        """A layer's lines, polygons or instances: all, or those that touch a window. Each is whole."""
        kind, keys, items = self._native.features(name, None if window is None else self._rectangle(window), progress)
        return [
            Feature(number, KINDS[kind], parts, dict(zip(keys, values, strict=True))) for number, parts, values in items
        ]

    def write(
        self, output: Path, *, client: Any = None, progress: Progress | None = None, **options: Value | None
    ) -> dict[str, Any]:
        """Does what `esker build` does, and returns its report: write("out", for_="unity", tile=513).

        Given a dask.distributed `client`, its workers write the tiles.
        """
        keys = plain_keys(options)

        def local() -> dict[str, Any]:
            return dict(json.loads(self._native.write(os.fsencode(output), keys, progress)))

        if client is None:
            return local()
        return _cluster.write(self._recipe, self._native, output, keys, client, local)

    def picture(self, *, progress: Progress | None = None, **options: Value | None) -> bytes:
        """The PNG file that `esker render` draws: picture(view="perspective", size=(800, 450))."""
        return self._native.picture(plain_keys(options), progress)

    def info(self, *, progress: Progress | None = None, **options: Value | None) -> dict[str, Any]:
        """The report of `esker info`."""
        return dict(json.loads(self._native.info(plain_keys(options), progress)))

    def to_xarray(
        self, window: Window | None = None, *, field: str | None = None, progress: Progress | None = None
    ) -> xarray.DataArray:
        """What `read` gives, with the coordinates y and x, or on a planet lat and lon."""
        import xarray

        x, y = self.coordinates(window)
        across, down = ("lon", "lat") if self._grid.planet else ("x", "y")
        coords: dict[str, Any] = {
            down: (down, y, {"units": "degrees_north" if self._grid.planet else "m", "axis": "Y"}),
            across: (across, x, {"units": "degrees_east" if self._grid.planet else "m", "axis": "X"}),
        }
        name = "height" if field is None else field
        attrs = {"units": "m"} if name == "height" else {}
        if crs := self.crs:  # The CF conventions' grid mapping.
            coords["spatial_ref"] = ((), 0, {"crs_wkt": crs})
            attrs |= {"crs": crs, "grid_mapping": "spatial_ref"}
        samples = self.read(window, field=field, progress=progress)
        return xarray.DataArray(samples, coords, (down, across), name=name, attrs=attrs)

    def to_dask(self, window: Window | None = None, *, chunks: Any = 2048, field: str | None = None) -> Any:
        """What `read` gives, as a lazy dask.array.Array."""
        rectangle = self._rectangle(window)
        if field is not None and "." not in field and field not in self.fields:
            self.read((0, 0, 1, 1), field=field)  # Raises the error that suggests a name.
        return _cluster.to_dask(_cluster.Source.of(self._recipe, self._native), chunks, rectangle, field)

    def _sample(self, field: str | None, x: ArrayLike, y: ArrayLike, progress: Progress | None) -> Floats:
        at = points(x, y)
        out = np.empty(at.shape[:-1], np.float32)
        self._native.sample(field, at, out, progress)
        return out[()]

    def _rectangle(self, window: Window | None) -> tuple[int, int, int, int]:
        if window is None:
            rows, columns = self._grid.shape
            if max(rows, columns) > WIDEST_WINDOW:
                raise InputError(f"the whole map has {columns} x {rows} samples, which is too many: give a window")
            return 0, 0, columns, rows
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
        other._native = replay(self._native, [step])
        return other

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a terrain holds no array to share")
        return self.read() if dtype is None else self.read().astype(dtype, copy=False)

    def __getstate__(self) -> dict[str, Any]:
        return {"_recipe": self._recipe, "_threads": self._threads, "_regridding": self._regridding}

    def _repr_png_(self) -> bytes:
        return self.picture(size=NOTEBOOK_PIXELS)

    def __repr__(self) -> str:
        rows, columns = self._grid.shape
        extent = "a planet" if self._grid.planet else "{:.7g} x {:.7g} m".format(*self._grid.size)
        return f"<esker.Terrain: {extent}, {columns} columns x {rows} rows>"


def points(x: ArrayLike, y: ArrayLike) -> Doubles:
    across, down = broadcast(x=real_array("x", x, np.float64), y=real_array("y", y, np.float64))
    at = np.empty((*across.shape, 2))
    at[..., 0], at[..., 1] = across, down
    return at


def destination(shape: tuple[int, ...], out: Floats | None) -> Floats:
    """The caller's array, if the extension can fill it in place, or a new one."""
    if out is None:
        return np.empty(shape, np.float32)
    if not isinstance(out, np.ndarray) or out.dtype != np.float32 or out.shape != shape:
        given = f"{out.dtype} of shape {out.shape}" if isinstance(out, np.ndarray) else type(out).__name__
        raise InputError(f"out must be a float32 array of shape {shape}, not {given}")
    if not (out.flags.c_contiguous and out.flags.writeable and out.flags.aligned):
        raise InputError("out must be writeable, aligned and C-contiguous")
    return out
