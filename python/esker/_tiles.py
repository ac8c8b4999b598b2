"""Level of detail."""

import dataclasses

from numpy.typing import ArrayLike

from . import _native
from ._errors import InputError
from ._terrain import Mesh, Terrain
from ._values import Progress, vectors


@dataclasses.dataclass(frozen=True)
class Tile:
    """x counts from the west, and y from the south. Each level halves the spacing.

    `error` is how many metres the finest ground may lie from this tile's. `morphs` say how far its vertices have slid
    from the parent's surface, 0, to their own places, 1: at its corners, edges and inside, from the north-west.
    """

    __module__ = "esker"

    level: int
    x: int
    y: int
    error: float = 0.0
    morphs: tuple[float, ...] = (1.0,) * 9


class TileSelector:
    """Chooses the tiles to draw for a camera, and keeps those that it has made. Safe from many threads."""

    __module__ = "esker"

    def __init__(self, terrain: Terrain, *, endless: bool = False) -> None:
        """`endless` carries a flat world on past its edges, for 8 tiles of level 0 around the camera.

        A terrain that is itself endless needs no option: it is shown for 200 km, or four of its default windows.
        """
        if not isinstance(terrain, Terrain):
            raise TypeError(f"TileSelector takes a Terrain, not {type(terrain).__name__}")
        self._native = _native.TileSelector(terrain._native, endless)

    def select(
        self,
        position: ArrayLike,
        forward: ArrayLike,
        *,
        up: ArrayLike = (0, 0, 1),
        field_of_view: float = 45,
        size: tuple[int, int] = (1280, 720),
        tolerance: float = 2,
        progress: Progress | None = None,
    ) -> list[Tile]:
        """Nearest first. They cover the ground in view once, with no crack, and are out by at most `tolerance` pixels.

        `field_of_view` is degrees from the top of the picture to the bottom, and `size` its (width, height) in pixels.
        """
        pose = vector("position", position), vector("forward", forward), vector("up", up)
        return [Tile(*tile) for tile in self._native.select(*pose, field_of_view, *size, tolerance, progress)]

    def mesh(self, tile: Tile, *, progress: Progress | None = None) -> Mesh:
        """129 x 129 vertices, row by row from the north-west, morphed as the tile says."""
        return Mesh(*self._native.mesh(tile.level, tile.x, tile.y, tile.morphs, progress))

    def span(self, tile: Tile) -> int:
        """The addresses that it covers, from its x eastward: 1, but beyond 67.5° of latitude a power of two."""
        return self._native.span(tile.level, tile.x, tile.y)


def vector(what: str, value: ArrayLike) -> list[float]:
    array = vectors(what, value)
    if array.ndim != 1:
        raise InputError(f"{what} must be one vector, not of the shape {array.shape}")
    return list(array)
