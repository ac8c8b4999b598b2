"""Recipes, and the ops that they are made of."""

from __future__ import annotations

import copy
import functools
import json
import os
import pathlib
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._errors import InputError
from ._native import Recipe as NativeRecipe
from ._values import Path, Value, plain, plain_keys, real_array


def ops() -> dict[str, dict[str, Any]]:
    """Every op by name, as `esker ops --json` describes it, with its `parameters` by name too."""
    return {
        op["name"]: op | {"parameters": {key["name"]: key for key in op["parameters"]}}
        for op in json.loads(_native.ops())
    }


class Recipe:
    """The description of a terrain.

    Each method that changes it returns it, so calls chain. Keys are those of the manual's reference, and are checked
    when a Terrain is made. A key that is None is left out.
    """

    __module__ = "esker"

    def __init__(self, toml: str = "", *, folder: Path = ".") -> None:
        """From TOML, or empty. Relative paths in the recipe start from `folder`."""
        if not isinstance(toml, str):
            raise TypeError(f"Recipe takes TOML text, not {type(toml).__name__}; for a file, use Recipe.load")
        self._start("parse", toml.encode(), os.fsencode(pathlib.Path(folder).absolute()))

    @classmethod
    def load(cls, path: Path) -> Recipe:
        """From a recipe file, or a heightmap that stands for a recipe which only imports it."""
        file = pathlib.Path(path).absolute()
        recipe = cls.__new__(cls)
        recipe._start("load", os.fsencode(file))
        if file.suffix.lower() == ".toml":  # A pickle holds the text, since the file may change or be out of reach.
            recipe._steps = [("recall", file.read_bytes(), os.fsencode(file))]
        return recipe

    def set(self, key: str, value: Value) -> Recipe:
        """As `--set` does: set("layer.peaks.octaves", 5)."""
        return self._change("set", key, plain(key, value))

    def seed(self, seed: int | np.integer[Any]) -> Recipe:
        """Changes all that is random."""
        return self.set("seed", seed)

    def world(self, /, **keys: Value | None) -> Recipe:
        """Sets keys of [world]: world(size="16 km", resolution=2049)."""
        for key, value in plain_keys(keys).items():
            self._change("set", f"world.{key}", value)
        return self

    def planet(self, /, **keys: Value | None) -> Recipe:
        """Makes it a planet, and sets keys of [planet]: planet(radius="3390 km", sea_level=0)."""
        for key, value in plain_keys(keys).items() or [("radius", "earth")]:
            self._change("set", f"planet.{key}", value)
        return self

    def climate(self, /, **keys: Value | None) -> Recipe:
        """Sets keys of [climate]: climate(latitude=60, wind=225)."""
        for key, value in plain_keys(keys).items():
            self._change("set", f"climate.{key}", value)
        return self

    def variables(self, /, **values: Value) -> Recipe:
        """Declares variables, or changes them: variables(relief=2400). A key then takes one as "$relief"."""
        return self._change("add", "variables", {name: plain(name, value) for name, value in values.items()})

    def layer(self, op: str | ArrayLike, /, **keys: Value | None) -> Recipe:
        """Appends a layer: layer("noise", type="ridged", amplitude=1500).

        In place of an op's name, a 2-D array is copied in, with row 0 north, and takes the keys of an imported file.
        What is NaN or masked is a void, which is filled unless voids="keep".
        """
        return self._append("layer", op, keys)

    def field(self, name: str, op: str | ArrayLike, /, **keys: Value | None) -> Recipe:
        """Appends a layer to the field of this name: field("steep", "slope", between=(30, 90))."""
        return self._append(f"field.{name}", op, keys)

    def add(self, table: str, /, **keys: Value | None) -> Recipe:
        """Appends a "material", "scatter", "cover", "region" or "city": add("material", name="rock", mask="steep")."""
        return self._change("add", table, plain_keys(keys))

    def copy(self) -> Recipe:
        """One that can be changed apart from this. It is cheap, even with arrays."""
        return copy.copy(self)

    def toml(self) -> str:
        """Text that gives the same terrain, from the same folder. A recipe that holds an array has none."""
        return self._native.toml()

    def _append(self, table: str, op: str | ArrayLike, keys: dict[str, Value | None]) -> Recipe:
        if isinstance(op, str):
            return self.add(table, op=op, **keys)
        samples = real_array("a layer's samples", op, np.float32)
        if samples.ndim != 2:
            raise InputError(f"a layer's array must have the shape (rows, columns), not {samples.shape}")
        return self._change("array", table, samples.copy(), plain_keys(keys))

    # A step is a method of the native recipe with its arguments. The steps so far are what a pickle holds.
    def _change(self, *step: Any) -> Recipe:
        self._native = getattr(self._native, step[0])(*step[1:])
        self._steps: list[tuple[Any, ...]] = [*self._steps, step]
        return self

    def _start(self, *step: Any) -> None:
        self._steps = [step]
        self._native = replay(NativeRecipe, self._steps)

    # Made at first use after unpickling, since an error while unpickling hangs a multiprocessing pool.
    @functools.cached_property
    def _native(self) -> NativeRecipe:
        return cast(NativeRecipe, replay(NativeRecipe, self._steps))

    def __getstate__(self) -> dict[str, Any]:
        return {"_steps": self._steps}

    def __repr__(self) -> str:
        try:
            return f"<esker.Recipe:\n{self.toml()}>"
        except InputError:
            return "<esker.Recipe that holds an array>"

    def __copy__(self) -> Recipe:
        twin = type(self).__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin


def replay(made: Any, steps: list[tuple[Any, ...]]) -> Any:
    for method, *arguments in steps:
        made = getattr(made, method)(*arguments)
    return made
