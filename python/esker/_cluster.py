"""Terrains on Dask: lazy arrays, and exports whose tiles workers make.

One task loads the terrain and makes its bakes. Every other task depends on its result, a Resident, so Dask sends that
to each worker once, fetches or remakes it for a new worker, and drops it when the last task is done.
"""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import functools
import itertools
import os
import pickle
import socket
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar

import numpy as np

from . import _native
from ._errors import InputError, SystemFailure
from ._recipe import Recipe
from ._values import Floats, Path

T = TypeVar("T")
Bake: TypeAlias = list[tuple[int, int, Floats]]
Job: TypeAlias = Callable[[_native.Terrain], T]

# How many "loads" and "bakes" this process has made for Dask.
tally: collections.Counter[str] = collections.Counter()
_tally_lock = threading.Lock()


def _count(what: str) -> None:
    with _tally_lock:
        tally[what] += 1


@dataclasses.dataclass(frozen=True)
class Source:
    """What a worker needs to load a terrain, and to know that it has the caller's."""

    key: str  # Of the task that makes its Resident.
    version: str
    recipe: bytes = dataclasses.field(repr=False)  # Unpickled only once the version is known to match.
    resolution: tuple[int, int] | None
    fingerprint: int

    @classmethod
    def of(cls, recipe: Recipe, terrain: _native.Terrain, resolution: tuple[int, int] | None = None) -> Source:
        from dask.base import tokenize

        version, fingerprint = _native.version(), _native.fingerprint(terrain)
        resolution = resolution or _native.resolution(terrain)
        token = tokenize(version, recipe.__getstate__(), resolution, fingerprint)
        return cls(f"esker-bake-{token}", version, pickle.dumps(recipe), resolution, fingerprint)

    def load(self, cache: _native.BakeCache) -> _native.Terrain:
        worker = f"the worker on {socket.gethostname()}"
        if _native.version() != self.version:
            raise SystemFailure(
                f"{worker} has esker {_native.version()}, and the caller has {self.version}\n"
                "  install the same version on both"
            )
        _count("loads")
        hint = "  give every worker the same files at the same paths, with their modification times (cp -p, rsync -a)"
        try:
            terrain = cache.load(pickle.loads(self.recipe)._native, self.resolution)
            if _native.fingerprint(terrain) == self.fingerprint:
                return terrain
        except InputError as error:
            raise InputError(f"{worker} cannot load the terrain:\n{error}\n{hint}") from None
        except _Missing:  # Loading needs the same bakes everywhere, unless it is another terrain.
            pass
        raise InputError(f"for {worker}, a file that the recipe reads differs from the one the caller loaded\n{hint}")


class _Missing(Exception):
    """A job needs a bake that it may not make."""


class _Made(Exception):
    """The one bake that a job was run for is ready."""


class _Rule(threading.local):
    """Which bakes this thread may make: any, or if `sealed`, only the last of `wanted`.

    The others in `wanted` need that one, so a job has to start them to come to it.
    """

    sealed = False
    wanted: tuple[int, ...] = ()

    @contextlib.contextmanager
    def set(self, sealed: bool, wanted: tuple[int, ...] = ()) -> Iterator[None]:
        outer = self.sealed, self.wanted
        self.sealed, self.wanted = sealed, wanted
        try:
            yield
        finally:
            self.sealed, self.wanted = outer

    def before(self, key: int) -> None:
        if self.sealed and key not in self.wanted:
            raise _Missing(key)

    def after(self, key: int) -> None:
        _count("bakes")
        if key in self.wanted[-1:]:
            raise _Made


_rule = _Rule()


class Resident:
    """A terrain and its bakes, shared by one process's threads. Each call runs on its caller's thread alone."""

    def __init__(self, source: Source, bakes: dict[int, Bake] | None = None) -> None:
        self._source = source
        self._is_copy = bakes is not None
        self._cache = _native.BakeCache(_rule.before, _rule.after)
        for key, bake in (bakes or {}).items():
            self._cache.put(key, bake)
        self._lock = threading.Lock()
        self._terrain: _native.Terrain | None = None  # Loaded by a task, since Dask cannot report a failed unpickling.
        self._late: dict[str, Any] = {}  # Futures, held so that other workers find them done.
        self._waiting: list[None] = []  # One for each thread in _fetch.

    def __reduce__(self) -> tuple[Any, ...]:
        return Resident, (self._source, self._cache.held())

    def __sizeof__(self) -> int:
        bakes = self._cache.held().values()
        return len(self._source.recipe) + sum(samples.nbytes for bake in bakes for _, _, samples in bake)

    def attempt(self, job: Job[T], wanted: tuple[int, ...] = ()) -> T:
        """Raises _Missing rather than make a bake that another worker might make too."""
        with self._lock, _rule.set(sealed=self._is_copy):
            if self._terrain is None:
                self._terrain = self._source.load(self._cache)
        with _rule.set(self._is_on_cluster(), wanted):
            return job(self._terrain)

    def run(self, job: Job[T], wanted: tuple[int, ...] = ()) -> T:
        """Some bakes show only when a job meets them, as a region's do. Each becomes a task named by its key."""
        while True:
            try:
                return self.attempt(job, wanted)
            except _Missing as missing:
                (key,) = missing.args
            self._fetch(job, (*wanted, key))

    def _fetch(self, job: Job[object], wanted: tuple[int, ...]) -> None:
        from distributed import Future, worker_client

        self._waiting.append(None)
        try:
            # Each task that waits gives its place to a new thread, which will most likely wait too. This slows that.
            time.sleep(0.05 * (len(self._waiting) - 1))
            with worker_client() as client:
                resident = Future(self._source.key, client)
                name = f"{self._source.key}{wanted[-1]:016x}"
                late = client.submit(_bake_late, resident, job, wanted, key=name, priority=len(wanted))
                self._cache.put(wanted[-1], late.result())
                self._late[name] = late
        finally:
            self._waiting.pop()

    def _is_on_cluster(self) -> bool:
        # If Dask fused the first task with its only dependent, there is nobody to share with.
        distributed = sys.modules.get("distributed")
        try:
            return distributed is not None and self._source.key in distributed.get_worker().data
        except ValueError:
            return False


def _read(field: str | None, window: tuple[int, int, int, int], terrain: _native.Terrain) -> Floats:
    samples = np.empty((window[3], window[2]), np.float32)
    terrain.read(field, window, samples, None)
    return samples


def _bake(source: Source) -> Resident:
    resident = Resident(source)
    with _rule.set(sealed=False):
        resident._terrain = source.load(resident._cache)
        _read(None, (0, 0, 1, 1), resident._terrain)  # In a flat world, any sample needs all that the heights do.
    return resident


def _bake_late(resident: Resident, job: Job[object], wanted: tuple[int, ...]) -> Bake:
    key = wanted[-1]
    if key not in resident._cache.held():
        with contextlib.suppress(_Made):
            resident.run(job, wanted)
    return resident._cache.held()[key]


def to_dask(source: Source, chunks: Any, rectangle: tuple[int, int, int, int], field: str | None) -> Any:
    import dask.array
    from dask.base import tokenize
    from dask.highlevelgraph import HighLevelGraph

    column, row, width, height = rectangle
    chunks = dask.array.core.normalize_chunks(chunks, (height, width), dtype=np.float32)
    name = f"esker-read-{tokenize(source.key, field, rectangle, chunks)}"
    tops, lefts = (
        list(itertools.accumulate(sides, initial=start)) for sides, start in zip(chunks, (row, column), strict=True)
    )
    reads = {
        (name, i, j): (Resident.run, source.key, functools.partial(_read, field, (lefts[j], tops[i], columns, rows)))
        for i, rows in enumerate(chunks[0])
        for j, columns in enumerate(chunks[1])
    }
    graph = HighLevelGraph(
        {source.key: {source.key: (_bake, source)}, name: reads}, {source.key: set(), name: {source.key}}
    )
    return dask.array.Array(graph, name, chunks, meta=np.empty((0, 0), np.float32))


@dataclasses.dataclass(frozen=True)
class _Batch:
    """A job: some parts of one stage of an export. It gives their lines of the journal."""

    output: bytes
    options: dict[str, object]
    stage: str
    known: str
    parts: list[int]

    def __call__(self, terrain: _native.Terrain) -> bytes:
        return _native.assist(terrain, self.output, self.options, self.stage, self.known, self.parts)

    def make(self, resident: Resident) -> bytes:
        with contextlib.suppress(_Missing):
            return resident.attempt(self)
        # A late bake's task may run again at any time. With one part, it stops before it has written a file.
        return b"".join(resident.run(dataclasses.replace(self, parts=[part])) for part in self.parts)


def write(
    recipe: Recipe,
    terrain: _native.Terrain,
    path: Path,
    options: dict[str, object],
    client: Any,
    local: Callable[[], T],
) -> T:
    """Runs `local`, which writes `path` with these options, and has the client's workers make its parts."""
    import distributed

    if not isinstance(client, distributed.Client) or client.asynchronous:
        raise TypeError(f"client takes a blocking distributed.Client, not {client!r}")
    source = Source.of(recipe, terrain, _native.check_shared(os.fsencode(path), options))
    output = os.path.join(os.getcwdb(), os.fsencode(path))
    for_workers = {key: value for key, value in options.items() if key != "resolution"}  # The source has it.
    resident = functools.cache(lambda: client.submit(_bake, source, key=source.key))

    def dispatch(stage: str, known: str, batches: list[list[int]]) -> Iterator[bytes]:
        name = f"esker-{stage}-{uuid.uuid4().hex}"
        waiting = collections.deque(enumerate(batches))
        running = distributed.as_completed(loop=client.loop)
        try:
            while waiting or not running.is_empty():
                seats = [worker for worker, threads in client.nthreads().items() for _ in range(threads)] or [None]
                # Enough to keep a growing cluster busy, and few enough that the scheduler's memory is bounded.
                room = 4 * len(seats) - running.count()
                for _ in range(min(room, len(waiting))):
                    number, parts = waiting.popleft()
                    batch = _Batch(output, for_workers, stage, known, parts)
                    # A task that prefers a worker skips the scheduler's queue, where before July 2024 it could wait for
                    # ever if the bakes' only holder died (https://github.com/dask/distributed/issues/8702).
                    seat = seats[number % len(seats)]
                    place = {"workers": seat, "allow_other_workers": seat is not None}
                    running.add(client.submit(batch.make, resident(), key=f"{name}{number:08x}", **place))
                yield from client.gather(running.next_batch())
        finally:
            # A running task cannot be stopped, and must not write its files over those of the next build.
            if not running.is_empty() and resident().status == "finished":
                collections.deque(running, maxlen=0)

    try:
        return _native.lead(dispatch, local)
    finally:
        resident.cache_clear()  # A traceback would keep the bakes on the workers.
