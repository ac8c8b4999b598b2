"""From what Python programs hold to what the extension takes."""

import numbers
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

Path: TypeAlias = str | os.PathLike[str]
Value: TypeAlias = Path | ArrayLike | Sequence[Any] | Mapping[str, Any]
Window: TypeAlias = Sequence[int]
Progress: TypeAlias = Callable[[str, float], object]
Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]


def plain(key: str, value: object) -> object:
    """A bool, a float, bytes of text, or a new list of these."""
    if isinstance(value, str | os.PathLike):
        return os.fsencode(value) if isinstance(value, os.PathLike) else value.encode(errors="surrogateescape")
    if isinstance(value, bool):
        return value
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, list | tuple | range):
        return [plain(key, item) for item in value]
    if hasattr(value, "__array__"):
        return plain(key, np.asanyarray(value).tolist())
    raise TypeError(f"{key} takes a number, text, a path, a bool or a list of them, not {type(value).__name__}")


def plain_keys(keys: Mapping[str, object]) -> dict[str, object]:
    """Drops a key that is None, and the underscore that keeps a name such as `from_` from being a keyword."""
    given = {key.removesuffix("_"): value for key, value in keys.items()}
    if isinstance(variables := given.get("variables"), Mapping):
        given |= {"variables": None} | {f"variables.{name}": value for name, value in variables.items()}
    return {key: plain(key, value) for key, value in given.items() if value is not None}


def real_array(what: str, values: ArrayLike, dtype: type[np.floating[Any]]) -> NDArray[Any]:
    """Row-major, with NaN for what is masked. It is a copy only if it has to be."""
    array = np.ma.asarray(values) if isinstance(values, np.ma.MaskedArray) else np.asarray(values)  # type: ignore[no-untyped-call]
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} must be real numbers, not {array.dtype}")
    if isinstance(array, np.ma.MaskedArray):
        array = np.where(array.mask, np.nan, array.data)
    return np.require(array, dtype, ["C", "A", "E"])


def vectors(what: str, values: ArrayLike) -> Doubles:
    array = real_array(what, values, np.float64)
    if array.shape[-1:] != (3,):
        raise InputError(f"{what} must have a last axis of 3, not the shape {array.shape}")
    return array


def broadcast(**arrays: Doubles) -> Sequence[Doubles]:
    try:
        return np.broadcast_arrays(*arrays.values())
    except ValueError:
        shapes = " and ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise InputError(f"the shapes of {shapes} do not broadcast") from None
