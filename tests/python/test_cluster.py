"""Lazy arrays and shared exports, on worker processes of this machine."""

import collections
import concurrent.futures
import gc
import hashlib
import itertools
import os
import signal
import time

import dask
import distributed
import esker
import numpy as np
import pytest
from esker import _cluster, _native

MOUNTAINS = """
[world]
size = "16 km"
resolution = 257
[[layer]]
op = "noise"
type = "ridged"
wavelength = "9 km"
amplitude = 2700
[[layer]]
op = "erode"
valleys = "3 km"
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            memory_limit=0,
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as processes,
        distributed.Client(processes, set_as_default=False) as connected,
    ):
        yield connected


@pytest.fixture
def client(cluster):
    cluster.wait_for_workers(2, timeout=60)
    cluster.run(lambda: _cluster.tally.clear())
    _cluster.tally.clear()
    return cluster


@pytest.fixture(scope="module")
def mountains():
    """Each process traces its rivers, on eroded land that is baked once."""
    recipe = esker.Recipe(MOUNTAINS).world(resolution=129).set("layer.2.valleys", "8 km")
    return esker.Terrain(recipe.layer("rivers", bake=65).field("wet", "flow", bake=33))


@pytest.fixture(scope="module")
def planet(tmp_path_factory):
    """Its region is baked only by a tile that shows it."""
    region = tmp_path_factory.mktemp("planet") / "region.toml"
    region.write_text('[world]\nsize = "3000 km"\nresolution = 65\n[[layer]]\nop = "spectral"\n')
    recipe = esker.Recipe('[planet]\nradius = "earth"\nsea_level = 0').layer("noise", wavelength="6000 km", octaves=2)
    return esker.Terrain(recipe.add("region", path=region, at=(0, 0)))


def hills():
    return esker.Terrain(esker.Recipe().world(size="4 km", resolution=300).layer("noise", octaves=2))


def tallies(client):
    return client.run(lambda: _cluster.tally)


def total(client):
    return sum(tallies(client).values(), collections.Counter())


def bakes_alone(terrain, work):
    """How many bakes one process makes to load the terrain and do `work` with its native twin."""
    cache = _native.BakeCache(lambda key: None, lambda key: None)
    work(cache.load(terrain.recipe._native, _native.resolution(terrain._native)))
    return cache.made()


def read_whole(terrain, field=None):
    rows, columns = terrain.shape
    return lambda native: native.read(field, (0, 0, columns, rows), np.empty(terrain.shape, np.float32), None)


def files_in(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.suffix != ".journal")
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def write_in(folder, terrain, name, **options):
    """With a relative path and no timings, so that reports can be compared."""
    folder.mkdir(exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        report = terrain.write(name, **options)
    return {key: value for key, value in report.items() if key != "seconds" and not key.startswith("peak")}


def kill_busy_worker(client):
    """Returns what it had counted."""
    deadline = time.monotonic() + 30
    while not any((busy := client.processing()).values()):
        assert time.monotonic() < deadline, "no worker has a task"
    address = max(busy, key=lambda worker: len(busy[worker]))
    process, counted = client.run(lambda: (os.getpid(), _cluster.tally), workers=[address])[address]
    os.kill(process, signal.SIGKILL)
    return counted


def test_nothing_is_made_until_compute_and_threads_share_one_terrain(mountains):
    _cluster.tally.clear()
    lazy = mountains.to_dask(chunks=50)
    assert (lazy.shape, lazy.dtype, lazy.numblocks) == (mountains.shape, np.float32, (3, 3))
    assert not _cluster.tally
    assert lazy.compute(scheduler="threads").tobytes() == mountains.read().tobytes()
    assert _cluster.tally == {"loads": 1, "bakes": bakes_alone(mountains, read_whole(mountains))}


def test_an_array_is_named_by_what_it_holds():
    name = hills().to_dask(chunks=100).name
    assert hills().to_dask(chunks=100).name == name
    others = [
        hills().to_dask(chunks=150),
        hills().to_dask(chunks=100, field="slope"),
        hills().with_resolution(200).to_dask(chunks=100),
        esker.Terrain(hills().recipe.seed(2)).to_dask(chunks=100),
    ]
    assert len({name, *(other.name for other in others)}) == 5


def test_a_window_may_leave_the_world():
    window = (-20, 250, 70, 90)
    assert np.array_equal(hills().to_dask(window, chunks=(40, 30)).compute(scheduler="sync"), hills().read(window))


def test_an_unknown_field_is_refused_at_once():
    with pytest.raises(esker.InputError, match="slope"):
        hills().to_dask(field="slop")


def test_workers_bake_once_load_once_and_free_it_all(client, mountains):
    fields = [None, "slope", "wet"]
    arrays = dask.compute(*(mountains.to_dask(chunks=32, field=field) for field in fields), scheduler=client.get)
    for field, array in zip(fields, arrays, strict=True):
        assert array.tobytes() == mountains.read(field=field).tobytes()
    expected = bakes_alone(mountains, lambda native: [read_whole(mountains, field)(native) for field in fields])
    assert total(client)["bakes"] == expected >= 2
    assert [counted["loads"] for counted in tallies(client).values()] == [1, 1]

    deadline = time.monotonic() + 10
    while any(client.run(lambda: sum(type(held) is _cluster.Resident for held in gc.get_objects())).values()):
        assert time.monotonic() < deadline, "a worker still holds the terrain"


def test_a_lone_chunk_needs_no_sharing(client, mountains):
    corner = mountains.to_dask(chunks=32, field="wet")[:5, :5].compute(scheduler=client.get)
    assert np.array_equal(corner, mountains.read((0, 0, 5, 5), field="wet"))


def test_an_array_layer_travels(client):
    terrain = esker.Terrain(esker.Recipe().layer(np.random.default_rng(1).random((40, 60))))
    assert np.array_equal(terrain.to_dask(chunks=10).compute(scheduler=client.get), terrain.read())


def test_a_region_is_baked_once(client, planet):
    small = planet.with_resolution(257)
    assert small.to_dask(chunks=32).compute(scheduler=client.get).tobytes() == small.read().tobytes()
    assert total(client)["bakes"] == bakes_alone(small, read_whole(small)) > 0


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("t.png", {"tile": 3, "window": (5, 5, 100, 7)}),
        ("t.tif", {"tile": 64, "resolution": 200}),
        ("t.r16", {"tile": 64, "field": "wet"}),
        ("t.png", {"tile": 64, "field": "normal"}),
        ("t.glb", {"tile": 65, "max_error": 5, "lods": 1}),
    ],
)
def test_tiles_and_report_are_those_of_a_local_run(client, mountains, tmp_path, name, options):
    report = write_in(tmp_path / "far", mountains, name, client=client, **options)
    assert report == write_in(tmp_path / "near", mountains, name, **options)
    assert files_in(tmp_path / "far") == files_in(tmp_path / "near")
    assert total(client)["loads"] > 0


@pytest.mark.parametrize("target", ["cesium", "terrain-rgb", "terrarium"])
def test_a_pyramid_is_that_of_a_local_run_and_the_caller_bakes_nothing(client, planet, tmp_path, target):
    options = {"for_": target, "levels": (0, 2)}
    caller = esker.Terrain(planet.recipe)
    cache = _native.BakeCache(lambda key: None, lambda key: None)
    caller._native = cache.load(caller.recipe._native, None)
    at_load = cache.made()
    report = write_in(tmp_path / "far", caller, "map", client=client, **options)
    assert cache.made() == at_load
    assert report == write_in(tmp_path / "near", caller, "map", **options)
    assert files_in(tmp_path / "far") == files_in(tmp_path / "near")
    assert total(client)["bakes"] == cache.made() > at_load


def test_a_stopped_pyramid_has_no_index_and_resumes(client, planet, tmp_path):
    def stop(stage, share):
        if stage == "tiles" and share > 0:
            raise InterruptedError

    write_in(tmp_path, planet, "map", for_="cesium", levels=(0, 0))
    options = {"for_": "cesium", "levels": (0, 2)}
    with pytest.raises(InterruptedError):
        write_in(tmp_path, planet, "map", client=client, progress=stop, **options)
    assert not (tmp_path / "map/layer.json").exists()
    report = write_in(tmp_path, planet, "map", client=client, **options)
    assert 2 < report["kept"] < report["tiles"]
    assert (tmp_path / "map/layer.json").exists()
    assert write_in(tmp_path, planet, "map", **options)["kept"] == report["tiles"]


def test_a_cluster_makes_only_what_a_local_run_left_out(client, tmp_path):
    hills().write(tmp_path / "t.png", tile=100)
    assert hills().write(tmp_path / "t.png", tile=100, client=client)["kept"] == 9
    assert not total(client)
    before = files_in(tmp_path)
    (tmp_path / "t_x1_y2.png").unlink()
    assert hills().write(tmp_path / "t.png", tile=100, client=client)["kept"] == 8
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "options"), [("t.tif", {}), ("t", {"for_": "unity", "tile": 129}), ("t.tif", {"tile": 64, "frames": 2})]
)
def test_what_cannot_be_shared_is_refused(client, tmp_path, name, options):
    with pytest.raises(esker.InputError, match="leave out client"):
        hills().write(tmp_path / name, client=client, **options)
    assert not list(tmp_path.iterdir())


def test_a_cluster_keeps_an_earlier_pyramid_and_a_users_tile(client, tmp_path):
    (tmp_path / "p.toml").write_text("planet = {}\nlayer = [{op = 'constant'}]")
    planet = esker.load(tmp_path / "p.toml")
    for name, options in (("here", {}), ("there", {"client": client})):
        for bounds in ("10,10,30,25", "-60,-40,-50,-30"):
            planet.write(tmp_path / name, for_="cesium", levels="0-3", bounds=bounds, **options)
        assert (tmp_path / name / "3/8/4.terrain").exists()
    assert (tmp_path / "here/layer.json").read_text() == (tmp_path / "there/layer.json").read_text()

    (tmp_path / "t_x1_y1.tif").write_text("mine")
    with pytest.raises(esker.InputError, match="not as esker wrote it"):
        hills().write(tmp_path / "t.tif", tile=100, client=client)
    assert not (tmp_path / "t_x0_y0.tif").exists()


def test_a_changed_or_missing_import_is_an_error(client, tmp_path):
    file = tmp_path / "dem.tif"
    hills().write(file)
    lazy = esker.load(file).to_dask(chunks=100)
    os.utime(file, (1, 1))
    with pytest.raises(esker.InputError, match="differs"):
        lazy.compute(scheduler=client.get)
    lazy = esker.load(file).to_dask(chunks=100)
    file.unlink()
    with pytest.raises(esker.InputError, match=r"(?s)worker.*dem\.tif"):
        lazy.compute(scheduler=client.get)


def test_another_version_is_an_error(client, monkeypatch):
    monkeypatch.setattr(_native, "version", lambda: "0.0.0")
    with pytest.raises(esker.SystemFailure, match=r"the caller has 0\.0\.0"):
        hills().to_dask(chunks=100).compute(scheduler=client.get)


def test_a_folder_that_workers_do_not_share_is_an_error(client, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "getcwdb", lambda: bytes(tmp_path / "elsewhere"))
    with pytest.raises(esker.InputError, match="every worker"):
        write_in(tmp_path / "here", hills(), "t.tif", tile=100, client=client)


def test_an_export_uses_every_worker_and_never_the_queue(client, tmp_path):
    start = time.time()
    hills().with_resolution(1500).write(tmp_path / "t.r16", tile=2, window=(0, 0, 1500, 2), client=client)
    states = {change[2] for change in list(client.cluster.scheduler.transition_log) if change[-1] > start}
    assert "processing" in states
    assert "queued" not in states
    # Dask may drop an idle worker's copy of the terrain, which it then loads again.
    assert [counted["loads"] > 0 for counted in tallies(client).values()] == [True, True]


def test_an_export_outlives_a_killed_worker(client, tmp_path):
    terrain = esker.Terrain(hills().recipe.layer("spectral"))
    options = {"tile": 2, "window": (0, 0, 1500, 2)}  # 24 batches, which is more than are sent at once.
    killed = []

    def kill(stage, share):
        if stage == "tiles" and share > 0 and not killed:
            killed.append(share)
            os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)

    terrain = terrain.with_resolution(1500)
    report = write_in(tmp_path / "far", terrain, "t.r16", client=client, progress=kill, **options)
    assert killed[0] < 0.1
    assert report == write_in(tmp_path / "near", terrain, "t.r16", **options)
    assert files_in(tmp_path / "far") == files_in(tmp_path / "near")


def digest(samples):
    return hashlib.sha256(samples).hexdigest()


@pytest.mark.skipif("ESKER_SLOW" not in os.environ, reason="takes minutes; ./dev test --slow runs it")
def test_a_large_eroded_map_has_the_same_bits_though_a_worker_is_killed(client):
    side = int(os.environ.get("ESKER_SLOW_SIDE", 16385))
    terrain = esker.Terrain(esker.Recipe(MOUNTAINS).world(resolution=side))
    lazy = terrain.to_dask(chunks=(side - 1) // 8)
    cache = _native.BakeCache(lambda key: None, lambda key: None)
    edges = np.cumsum((0, *lazy.chunks[0])).tolist()
    spans = [(first, end - first) for first, end in itertools.pairwise(edges)]

    def alone():
        start = time.thread_time()
        native = cache.load(terrain.recipe._native, None)
        windows = [(x, y, width, height) for y, height in spans for x, width in spans]
        return [digest(_cluster._read(None, window, native)) for window in windows], time.thread_time() - start

    with concurrent.futures.ThreadPoolExecutor() as pool:
        reference = pool.submit(alone)
        start = time.monotonic()
        futures = client.compute([dask.delayed(digest)(chunk) for chunk in lazy.to_delayed().flat])
        while sum(future.done() for future in futures) < len(futures) // 3:
            time.sleep(0.01)
        lost = kill_busy_worker(client)
        done_at_kill = sum(future.done() for future in futures)
        far = client.gather(futures)
        seconds = time.monotonic() - start
        near, seconds_alone = reference.result()

    counted = total(client) + lost
    size = sum(samples.nbytes for bake in cache.held().values() for _, _, samples in bake)
    print(
        f"{side}²: {seconds:.0f} s on the cluster, {seconds_alone:.0f} s of CPU alone; killed at {done_at_kill} of "
        f"{len(futures)} chunks; {dict(counted)}; bakes of {size / 1e6:.1f} MB"
    )
    assert 0 < done_at_kill < len(futures) * 3 // 4
    assert far == near
    assert len(set(far)) == len(far)
    assert counted["bakes"] == cache.made()


def test_a_planet_at_a_centimetre_is_no_lazy_array():
    fine = esker.Terrain(esker.Recipe().planet().layer("noise")).with_spacing(0.01)
    with pytest.raises(esker.InputError, match="window"):
        fine.to_dask()
