"""What Python adds to reading a map: the package against the C API, turn by turn in one process."""

import ctypes
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import esker
import numpy as np

TURNS = 300


class Window(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int64) for name in ("column", "row", "width", "height")]


def nanoseconds(work: Callable[[], object]) -> int:
    work()  # Each way is timed with its own memory in the cache.
    start = time.thread_time_ns()
    work()
    return time.thread_time_ns() - start


def added(in_c: Callable[[], object], in_python: Callable[[], object]) -> str:
    turns = [(nanoseconds(in_c), nanoseconds(in_python)) for _ in range(TURNS)]
    microseconds = statistics.median(c for c, _ in turns) / 1000
    return f"{microseconds:.0f} us {statistics.median(python / c - 1 for c, python in turns):+.1%}"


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

    libc = ctypes.CDLL(None)
    libc.malloc.restype = ctypes.c_void_p

    def allocate_in_c() -> None:
        memory = ctypes.c_void_p(libc.malloc(ctypes.c_size_t(out.nbytes)))
        library.esker_terrain_read(handle, arguments[1], memory, arguments[3], None)
        libc.free(memory)

    filled = added(lambda: library.esker_terrain_read(*arguments), lambda: terrain.read(out=out))
    print(f"{side:>5} {octaves:>8} {filled:>22} {added(allocate_in_c, terrain.read):>22}")
    library.esker_terrain_free(handle)
    library.esker_recipe_free(recipe)


def main() -> None:
    build = Path(esker.__file__).parents[2]
    library = ctypes.CDLL(str(build / "lib/libesker.so"))
    print("The time in C, and what Python adds")
    print(f"{'side':>5} {'octaves':>8} {'into a buffer':>22} {'into new memory':>22}")
    for side, octaves in (1025, 1), (1025, 8), (65, 8):
        compare(library, side, octaves)


if __name__ == "__main__":
    main()
