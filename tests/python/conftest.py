import json
import os
import subprocess
from pathlib import Path

import esker
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]

ERODED = """
seed = 5
world = {size = [4000, 3000], origin = [100, -200], resolution = 65}
layer = [{op = "noise", name = "peaks", amplitude = 600, wavelength = 2000}, {op = "erode", bake = 65}]
field.steep = [{op = "slope", between = [10, 90], feather = 5}]
"""


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def command(tmp_path):
    """Runs the program in the test's folder, and gives its report."""

    def run(*arguments):
        program = Path(os.environ.get("ESKER", ROOT / "build/release/bin/esker")).resolve()
        done = subprocess.run(
            [program, *map(str, arguments), "--json"], cwd=tmp_path, stdout=subprocess.PIPE, check=True
        )
        return json.loads(done.stdout)

    return run


@pytest.fixture
def eroded(tmp_path):
    path = tmp_path / "land.toml"
    path.write_text(ERODED)
    return path


@pytest.fixture
def hills():
    return esker.Terrain(esker.Recipe().world(size=(800, 400), resolution=33).layer("noise", wavelength=300))


@pytest.fixture
def ramp():
    """z = x / 2 + y / 4 + 10, on a square of 64 m."""
    y, x = np.mgrid[64:-1:-4, 0:65:4]
    return esker.Terrain(esker.Recipe().world(size=64, resolution=17).layer(x / 2 + y / 4 + 10))
