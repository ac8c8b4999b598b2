"""Runs the editor script against a mock of Unreal's API: this checks the script's logic, not Unreal."""

import runpy
import sys
import unittest
from unittest import mock

import numpy
from engine_support import EAST, MATERIALS, NAME, NORTH, SOUTH, WEST, exact_weights, samples, write_recipe
from proxies import unreal
from support import esker, temp_folder


class UnrealScript(unittest.TestCase):
    def setUp(self):
        self.folder = temp_folder(self)
        self.recipe = write_recipe(self.folder)
        self.enterContext(mock.patch.dict(sys.modules, unreal=unreal))
        unreal.actors.clear()
        unreal.warnings.clear()

    def run_script(self, *options):
        report = esker(self.folder, "build", self.recipe, "--for", "unreal", "--resolution", 127, "-o", "out", *options)
        runpy.run_path(str(self.folder / "out/import_unreal.py"), run_name="__main__")
        return report

    def blank(self, quads=(126, 63)):
        landscape = unreal.Landscape((-6300, -3150, 100), (100, 100, 100), quads)
        landscape.layers = dict.fromkeys(MATERIALS)
        return landscape

    def check(self, landscape, report):
        metres = ((landscape.codes - 32768) / 128 * landscape.scale.z + landscape.location.z) / 100
        self.assertLessEqual(abs(metres - samples(self.recipe, 127, 64)).max(), report["quantization_error"] + 1e-9)
        self.assertEqual(landscape.location[:2], (WEST * 100, -NORTH * 100))
        self.assertAlmostEqual(landscape.location.x + 126 * landscape.scale.x, EAST * 100)
        self.assertAlmostEqual(landscape.location.y + 63 * landscape.scale.y, -SOUTH * 100)
        weights = numpy.array([landscape.layers[name] for name in MATERIALS])
        self.assertTrue((weights.sum(0) == 255).all())
        self.assertLess(abs(weights - 255 * exact_weights(self.recipe, 127, 64)).max(), 1.001)

    def test_a_blank_landscape_gets_the_heights_paint_and_names(self):
        landscape = self.blank()
        self.check(landscape, self.run_script())
        self.assertEqual(landscape.label, NAME)
        self.assertEqual(unreal.warnings, [])

    def test_padded_tiles_fill_a_partitioned_landscape(self):
        landscape = self.blank((0, 0))
        proxies = [
            unreal.LandscapeStreamingProxy((x, -3150, 100), (100, 100, 100), (63, 63), landscape) for x in (-6300, 0)
        ]
        self.check(landscape, self.run_script("--tile", 50))
        self.assertAlmostEqual(proxies[1].location.x, (WEST + EAST) * 50)
        self.assertEqual(proxies[1].scale, landscape.scale)

    def test_a_missing_layer_is_named(self):
        del self.blank().layers["snow"]
        self.run_script()
        self.assertRegex("".join(unreal.warnings), "^snow is not painted")

    def test_a_missing_or_wrong_landscape_gets_the_layout_to_create(self):
        with self.assertRaisesRegex(RuntimeError, "select one landscape.*2 x 1 components"):
            self.run_script()
        landscape = self.blank((63, 63))
        with self.assertRaisesRegex(RuntimeError, "64 x 64 samples.*2 x 1 components"):
            self.run_script()
        self.assertIsNone(landscape.codes)

    def test_an_editor_that_bends_the_bytes_leaves_the_landscape_alone(self):
        landscape = self.blank()
        with mock.patch.object(unreal.editor, "bends_colors", True), self.assertRaisesRegex(RuntimeError, "changed"):
            self.run_script()
        self.assertIsNone(landscape.codes)
        self.assertEqual(landscape.scale, (100, 100, 100))


if __name__ == "__main__":
    unittest.main()
