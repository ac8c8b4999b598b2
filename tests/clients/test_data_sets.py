"""A data set's manifest, against NumPy and MuJoCo on the files that it lists."""

import csv
import unittest

import mujoco
import numpy as np
from PIL import Image
from support import esker, temp_folder

LAYER = '[[layer]]\nop = "noise"\nwavelength = 300\nbase = -20\n'
COLUMNS = ["min_height", "max_height", "max_slope", "center_height"]


def figures(heights, east, north):
    """`east` is the metres between columns, and `north` between rows: numbers, or one for each inner row."""
    z = heights.astype(float)
    across, along = z[:, 2:] - z[:, :-2], z[2:] - z[:-2]
    dx = (across[:-2] + 2 * across[1:-1] + across[2:]) / (8 * east)
    dy = (along[:, :-2] + 2 * along[:, 1:-1] + along[:, 2:]) / (8 * north)
    rows, columns = z.shape
    center = z[(rows - 1) // 2 : rows // 2 + 1, (columns - 1) // 2 : columns // 2 + 1].mean()
    return [z.min(), z.max(), np.degrees(np.arctan(np.hypot(dx, dy).max())), center]


class Manifest(unittest.TestCase):
    def build(self, world, *arguments):
        """Each terrain's path and figures."""
        folder = temp_folder(self)
        (folder / "a.toml").write_text(world + "\n" + LAYER)
        report = esker(folder, "build", "a.toml", "--seeds", "1-3", "--vary", "layer.1.amplitude=50..200", *arguments)
        with open(folder / report["manifest"], newline="") as file:
            rows = [(folder / "out" / row["path"], [float(row[c]) for c in COLUMNS]) for row in csv.DictReader(file)]
        self.assertEqual(len(rows), 3)
        self.assertEqual(report["terrains"], 3)
        self.assertAlmostEqual(report["max"], max(row[1] for _, row in rows), 3)
        return rows

    def test_figures_are_those_of_the_samples_written(self):
        for world, options, shape, spacing in [
            ("size = [1000, 600], resolution = [65, 21]", [], (21, 65), (1000 / 64, 30)),
            ("size = 1000", ["--resolution", 101, "--window=-3,7,40,600"], (600, 40), (10, 10)),
            ("size = 1200, wrap = true, resolution = 25", [], (24, 24), (50, 50)),
        ]:
            for path, listed in self.build(f"world = {{{world}}}", "-o", "out/{seed}.r32", *options):
                heights = np.fromfile(path, "<f4").reshape(shape)
                np.testing.assert_allclose(listed, figures(heights, *spacing), rtol=1e-6)

    def test_a_planets_slope_is_in_metres_at_each_latitude(self):
        options = ["--bounds", "10,60,10.02,60.02", "--resolution", "41x41", "-o", "out/{seed}.r32"]
        for path, listed in self.build("planet = {radius = 6000000}", *options):
            north = 6e6 * np.radians(0.02 / 40)
            east = north * np.cos(np.radians(np.linspace(60.02, 60, 41)))[1:-1, None]
            heights = np.fromfile(path, "<f4").reshape(41, 41)
            np.testing.assert_allclose(listed, figures(heights, east, north), rtol=1e-5)

    def test_figures_follow_a_consumer_that_picks_its_own_resolution(self):
        for path, listed in self.build("world = {size = 1000}", "--for", "unreal", "-o", "out/{seed}"):
            codes = np.asarray(Image.open(next(path.glob("*height*.png"))), float)
            self.assertNotEqual(len(codes), 1025)
            heights = listed[0] + (codes - codes.min()) / np.ptp(codes) * (listed[1] - listed[0])
            spacing = 1000 / (len(codes) - 1)
            np.testing.assert_allclose(listed, figures(heights, spacing, spacing), atol=0.03)

    def test_mujoco_finds_the_ground_at_the_center_height(self):
        for path, listed in self.build("world = {size = 640, resolution = 33}", "--for", "mujoco", "-o", "out/{seed}"):
            heights = np.fromfile(path / "a_height.bin", "<f4", offset=8).reshape(33, 33)
            np.testing.assert_allclose(listed, figures(heights, 20, 20), rtol=1e-6)
            model = mujoco.MjModel.from_xml_path(str(path / "a.xml"))
            data = mujoco.MjData(model)
            mujoco.mj_forward(model, data)
            drop = mujoco.mj_ray(model, data, [1e-4, 2e-4, 1000], [0, 0, -1], None, 1, -1, np.zeros(1, np.int32))
            self.assertAlmostEqual(1000 - drop, listed[3], 2)


if __name__ == "__main__":
    unittest.main()
