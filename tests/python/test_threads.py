"""The GIL, signals, callbacks and child processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import esker
import numpy as np
import pytest
from numpy.testing import assert_array_equal


def eroded_at(resolution, valleys=None):
    recipe = esker.Recipe().world(resolution=65).layer("noise").layer("erode", bake=resolution, valleys=valleys)
    return esker.Terrain(recipe)


def test_another_thread_runs_while_a_terrain_is_read(hills):
    # With switching all but off, the other thread gets the GIL only if the call gives it up.
    terrain = hills.with_resolution(2049)
    out = np.zeros(terrain.shape, np.float32)
    go, seen, state = threading.Event(), [], "before"
    watcher = threading.Thread(target=lambda: go.wait() and seen.append(state))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        watcher.start()
        go.set()
        state = "reading"
        for _ in range(100):
            if not seen:
                terrain.read(out=out)
        state = "after"
    finally:
        sys.setswitchinterval(interval)
    watcher.join()
    assert seen == ["reading"]


@pytest.fixture
def on_interrupt():
    before = signal.getsignal(signal.SIGINT)
    yield lambda handler: signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_the_work_itself(on_interrupt):
    on_interrupt(signal.default_int_handler)
    terrain, out = eroded_at(4097, valleys=20), np.zeros((65, 65), np.float32)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        terrain.read(out=out)
    assert not out.any()


def test_work_goes_on_if_the_signal_s_handler_raises_nothing(on_interrupt):
    heard, sent = [], []
    on_interrupt(lambda *_: heard.append(True))

    def interrupt_once(stage, share):
        if not sent:
            sent.append(True)
            os.kill(os.getpid(), signal.SIGINT)

    assert_array_equal(eroded_at(65).read(progress=interrupt_once), eroded_at(65))
    assert heard == [True]


def test_what_a_callback_raises_reaches_the_caller_and_the_terrain_is_still_good():
    terrain, reports = eroded_at(65), []
    with pytest.raises(ZeroDivisionError):
        terrain.read(progress=lambda stage, share: 1 / 0)
    assert_array_equal(terrain.read(progress=lambda *report: reports.append(report)), eroded_at(65))
    assert reports and all(isinstance(stage, str) and 0 <= share <= 1 for stage, share in reports)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_a_forked_child_starts_threads_of_its_own():
    script = """
import os, esker
terrain = esker.Terrain(esker.Recipe().layer("noise"))
terrain.read()
if os.fork() == 0:
    terrain.read()
    os._exit(len(os.listdir("/proc/self/task")))
assert os.waitstatus_to_exitcode(os.wait()[1]) > 1
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


@pytest.mark.parametrize(("method", "threads"), [("fork", 0), ("fork", 2), ("spawn", 0)])
def test_a_child_process_gives_the_same_heights(ramp, method, threads):
    terrain = esker.Terrain(ramp.recipe.layer("noise", wavelength=20), threads=threads).with_resolution(1025)
    expected = terrain.read()
    with multiprocessing.get_context(method).Pool(1) as pool:
        heights = pool.apply_async(terrain.read).get(60)
    assert_array_equal(heights, expected)
    assert_array_equal(terrain, expected)


def test_a_child_forked_in_the_middle_of_a_call_is_told_to_spawn(hills):
    working, forked = threading.Event(), threading.Event()
    worker = threading.Thread(target=eroded_at(65).read, kwargs={"progress": lambda *_: working.set() or forked.wait()})
    worker.start()
    assert working.wait(60)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        forked.set()
        with pytest.raises(esker.SystemFailure, match="spawn"):
            pool.apply_async(hills.read).get(60)
    worker.join()


def test_importing_loads_neither_xarray_nor_dask():
    script = "import esker, sys; assert not {'xarray', 'dask'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("layer", ['"blur"', '"erode", bake=4097, valleys=20'])
def test_python_exits_cleanly_while_a_daemon_thread_works(layer):
    script = f"""
import esker, threading, time
terrain = esker.Terrain(esker.Recipe().world(resolution=129).layer("noise").layer({layer}))
threading.Thread(target=lambda: [terrain.read().size for _ in range(10**6)], daemon=True).start()
time.sleep(0.05)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
