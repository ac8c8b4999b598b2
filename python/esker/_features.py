"""A terrain's lines, polygons and instances."""

from __future__ import annotations

import dataclasses
from typing import Any, Literal

from ._values import Doubles

Kind = Literal["line", "polygon", "instance"]
KINDS: tuple[Kind, ...] = ("line", "polygon", "instance")  # In the library's order.


@dataclasses.dataclass(frozen=True, eq=False)
class Feature:
    """Each part is an array of shape (n, 3): x, y and a height.

    A line has one part. A polygon has its outer ring, then its holes. An instance has one part, of one point.
    """

    __module__ = "esker"

    id: int
    kind: Kind
    parts: list[Doubles]
    properties: dict[str, float]

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The feature as GeoJSON has it, which Shapely and GeoPandas read."""
        parts = [part.tolist() for part in self.parts]
        shapes = {"line": ("LineString", parts[0]), "polygon": ("Polygon", parts), "instance": ("Point", parts[0][0])}
        name, coordinates = shapes[self.kind]
        geometry = {"type": name, "coordinates": coordinates}
        return {"type": "Feature", "id": self.id, "properties": dict(self.properties), "geometry": geometry}
