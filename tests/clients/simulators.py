"""Terrains for the tests of MuJoCo, Gazebo and Godot."""

import numpy as np
from support import esker

# 64 m by 32 m, partly below zero. The north-west quarter is red, and the rest blue.
LOPSIDED = """
world = {size = [64, 32], resolution = 65}
layer = [{op = "noise", wavelength = 60, amplitude = 6, octaves = 2}]
field.corner = [{op = "shape", type = "rectangle", at = [0, 32], size = [65, 33], feather = 0}]
material = [{name = "a", color = "#0000ff"}, {name = "b \\"<\\n", color = "#ff0000", mask = "corner"}]
"""

LEVEL = """
world = {size = 32, resolution = 33}
layer = [{op = "shape", type = "rectangle", size = 1000, feather = 0, height = -7.5}]
"""


def export(folder, recipe, target, *options, resolution=None):
    """Builds into folder/out. Returns the report and the source's heights, north first."""
    (folder / "land.toml").write_text(recipe)
    grid = ["--resolution", resolution] if resolution else []
    report = esker(folder, "build", "land.toml", "--for", target, "-o", "out", *grid, *options)
    esker(folder, "build", "land.toml", "-o", "truth.r32", *grid)
    return report, np.fromfile(folder / "truth.r32", "<f4").reshape(report["rows"], report["columns"])


def place_of(report, column, row):
    """Metres east and north of the terrain's centre."""
    east, north = report["spacing"]
    return (column - (report["columns"] - 1) / 2) * east, ((report["rows"] - 1) / 2 - row) * north


def height_at(report, truth, x, y):
    """Bilinear, at metres east and north of the centre."""
    column = np.clip(x / report["spacing"][0] + (report["columns"] - 1) / 2, 0, report["columns"] - 1.000001)
    row = np.clip((report["rows"] - 1) / 2 - y / report["spacing"][1], 0, report["rows"] - 1.000001)
    c, r = np.int64(column), np.int64(row)
    u, v = column - c, row - r
    return (truth[r, c] * (1 - u) + truth[r, c + 1] * u) * (1 - v) + (
        truth[r + 1, c] * (1 - u) + truth[r + 1, c + 1] * u
    ) * v
