"""What Python adds to reading a map: the package against the C API, turn by turn in one process."""

import ctypes
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import esker
import numpy as np

TURNS = 500


class Window(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int64) for name in ("column", "row", "width", "height")]


def nanoseconds(work: Callable[[], object]) -> int:
    start = time.thread_time_ns()
    work()
    return time.thread_time_ns() - start


def compare(library: ctypes.CDLL, side: int, octaves: int) -> None:
    text = f'world.resolution = {side}\nlayer = [{{op = "noise", octaves = {octaves}}}]'
    terrain = esker.Terrain(esker.Recipe(text), threads=1)
    recipe, handle = ctypes.c_void_p(), ctypes.c_void_p()
    library.esker_recipe_parse(text.encode(), None, ctypes.byref(recipe))
    library.esker_terrain_new(recipe, 1, None, ctypes.byref(handle))
    out = np.empty(terrain.shape, np.float32)
    arguments = handle, Window(0, 0, side, side), out.ctypes.data_as(ctypes.c_void_p), ctypes.c_size_t(out.size), None
    if library.esker_terrain_read(*arguments) != 0 or not np.array_equal(out, terrain):
        raise SystemExit("error: the C API does not give the package's heights")

    ways: list[Callable[[], object]] = [
        lambda: library.esker_terrain_read(*arguments),
        lambda: terrain.read(out=out),
        terrain.read,
    ]
    turns = [[nanoseconds(way) for way in ways] for _ in range(TURNS)]
    in_c = statistics.median(turn[0] for turn in turns) / 1000
    filled, allocated = (statistics.median(turn[way] / turn[0] - 1 for turn in turns) for way in (1, 2))
    print(f"{side:>5} {octaves:>8} {in_c:>10.0f} {filled:>+15.1%} {allocated:>+10.1%}")
    library.esker_terrain_free(handle)
    library.esker_recipe_free(recipe)


def main() -> None:
    build = Path(esker.__file__).parents[2]
    library = ctypes.CDLL(str(build / "lib/libesker.so"))
    print(f"{'side':>5} {'octaves':>8} {'C, in us':>10} {'read(out=out)':>15} {'read()':>10}")
    for side, octaves in (1025, 1), (1025, 8), (65, 8):
        compare(library, side, octaves)


if __name__ == "__main__":
    main()
