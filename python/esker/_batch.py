"""One recipe, many terrains."""

import functools
import json
import operator
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ._errors import InputError
from ._native import Variations
from ._recipe import Recipe
from ._terrain import Terrain, destination
from ._values import Floats, Progress, Value, Window, plain


class Batch:
    """A terrain for each seed, in the order given, as `esker build --seeds --vary` makes them.

    A drawn value depends only on the seed, the key and what it is drawn from. Nothing is computed until it is read.
    """

    __module__ = "esker"

    def __init__(
        self,
        recipe: Recipe,
        seeds: Iterable[int],
        *,
        vary: Mapping[str, Value] | None = None,
        choose: Mapping[str, Sequence[Value]] | None = None,
        threads: int = 0,
    ) -> None:
        """`vary` gives keys a (low, high) range, and `choose` a list of values. Keys are named as for Recipe.set."""
        if not isinstance(recipe, Recipe):
            raise TypeError(f"Batch takes a Recipe, not {type(recipe).__name__}; for a file, use Recipe.load")
        self._recipe = recipe.copy()
        self._seeds = tuple(map(operator.index, seeds))
        self._threads = operator.index(threads)
        if not self._seeds or min(self._seeds) < 0 or max(self._seeds) >= 2**53:
            raise InputError("a batch needs one or more seeds, each from 0 to 2**53 - 1")
        self._keys = [*(vary or {}), *(choose or {})]
        self._texts = [range_text(*item) for item in (vary or {}).items()]
        self._texts += [choices_text(*item) for item in (choose or {}).items()]
        self._native = Variations(self._recipe._native, self._texts)

    @property
    def seeds(self) -> tuple[int, ...]:
        """In the order given."""
        return self._seeds

    @functools.cached_property
    def values(self) -> dict[str, list[Any]]:
        """For each varied key, the value that each seed drew. Lengths are metres."""
        drawn = [self._native.draw(seed) for seed in self._seeds]
        return {key: [row[index] for row in drawn] for index, key in enumerate(self._keys)}

    def read(
        self,
        window: Window | None = None,
        *,
        field: str | None = None,
        out: Floats | None = None,
        progress: Progress | None = None,
    ) -> Floats:
        """What each terrain's `read` gives, as one array of shape (seeds, rows, columns). Seeds run in parallel."""
        rectangle = self[0]._rectangle(window)
        out = destination((len(self), rectangle[3], rectangle[2]), out)
        self._native.read(self._seeds, self._threads, field, rectangle, window is None, out, progress)
        return out

    def __len__(self) -> int:
        return len(self._seeds)

    def __getitem__(self, index: int) -> Terrain:
        seed = self._seeds[operator.index(index)]
        recipe = self._recipe.copy().seed(seed)
        for key, value in zip(self._keys, self._native.draw(seed), strict=True):
            recipe.set(key, value)
        return Terrain(recipe, threads=self._threads)

    def __iter__(self) -> Iterator[Terrain]:
        return map(self.__getitem__, range(len(self)))

    # Made at first use after unpickling, as a terrain's is.
    @functools.cached_property
    def _native(self) -> Variations:
        return Variations(self._recipe._native, self._texts)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_native", "values")}

    def __repr__(self) -> str:
        return f"<esker.Batch: {len(self)} seeds, varying {', '.join(self._keys) or 'no key'}>"


def as_toml(value: object) -> str:
    return json.dumps(value, default=os.fsdecode, ensure_ascii=False)


def range_text(key: str, ends: Value) -> str:
    match plain(key, ends):
        case [low, high]:
            return f"{key}={as_toml(low)}..{as_toml(high)}"
    raise InputError(f"vary takes (low, high) for {key}, not {ends!r}; to pick among values, use choose")


def choices_text(key: str, choices: Sequence[Value]) -> str:
    items = plain(key, choices)
    if not isinstance(items, list) or len(items) < 2:
        raise InputError(f"choose takes a list of two or more values for {key}, not {choices!r}")
    return f"{key}={','.join(map(as_toml, items))}"
