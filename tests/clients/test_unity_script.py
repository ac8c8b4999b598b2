"""Runs the editor script with Mono, against a mock of Unity's API: this checks the script, not Unity."""

import hashlib
import json
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy
from engine_support import MATERIALS, NAME, SOUTH, WEST, exact_weights, samples, write_recipe
from PIL import Image
from support import esker, temp_folder

PROXY = Path(__file__).with_name("proxies") / "Unity.cs"


def as_xml(tag, value):
    element = ElementTree.Element(tag)
    if isinstance(value, dict):
        element.extend([as_xml(key, item) for key, item in value.items()])
    elif isinstance(value, list):
        element.extend([as_xml("item", item) for item in value])
    else:
        element.text = str(value)
    return element


def import_into_scene(project, folder, *arguments):
    """The scene's terrains, by name."""
    (project / "decoded").mkdir(exist_ok=True)
    for path in [folder / "terrain.json", *folder.glob("*.png")]:
        if path.suffix == ".png":
            decoded = Image.open(path).tobytes()
        else:
            decoded = ElementTree.tostring(as_xml("manifest", json.loads(path.read_bytes())))
        (project / "decoded" / hashlib.sha256(path.read_bytes()).hexdigest().upper()).write_bytes(decoded)
    flags = ["-warnaserror", "-define:UNITY_EDITOR", "-r:System.Xml.dll", "-out:editor.exe"]
    subprocess.run(["mcs", *flags, PROXY, *folder.glob("*.cs")], cwd=project, check=True)
    subprocess.run(["mono", "editor.exe", *arguments], cwd=project, check=True, capture_output=True)
    return list(ElementTree.parse(project / "scene.xml").getroot())


def write_stripes(project):
    """Ten materials, each from 100 m further east than the last."""
    text = 'world = {size = 1000, resolution = 65}\n[[layer]]\nop = "constant"\n[[material]]\nname = "m0"\n'
    for i in range(1, 10):
        points = [[100 * i - 31, 0], [100 * i - 30, 0]]
        text += f'[[field.f{i}]]\nop = "shape"\ntype = "gradient"\npoints = {points}\nheight = 1\n'
        text += f'[[material]]\nname = "m{i}"\nmask = "f{i}"\n'
    path = project / "stripes.toml"
    path.write_text(text)
    return path


class UnityScript(unittest.TestCase):
    def test_tiles_get_their_heights_paint_neighbors_and_names_once(self):
        project = temp_folder(self)
        recipe = write_recipe(project)
        options = ["--for", "unity", "--resolution", "97x65", "--tile", 33]
        report = esker(project, "build", recipe, *options, "-o", "Assets/my land")
        terrains = import_into_scene(project, project / "Assets/my land")
        self.assertEqual(len(terrains), 6)
        heights = samples(recipe, 97, 65)[::-1]
        weights = exact_weights(recipe, 94, 63)[:, ::-1].transpose(1, 2, 0)

        def floats(terrain, kind):
            return numpy.fromfile(project / f"{terrain.get('name')}.{kind}", "<f4").astype(float)

        by_place = {}
        for terrain in terrains:
            box = floats(terrain, "box")
            self.assertEqual((box[3], box[5]), (400, 300))
            by_place[(box[0] - WEST) / 400, (box[2] - SOUTH) / 300] = terrain
        for x, z in numpy.ndindex(3, 2):
            terrain = by_place[x, z]
            box = floats(terrain, "box")
            metres = box[1] + box[4] * floats(terrain, "heights").reshape(33, 33)
            error = abs(metres - heights[32 * z : 32 * z + 33, 32 * x : 32 * x + 33]).max()
            self.assertLessEqual(error, report["quantization_error"] + 1e-9)
            paint = floats(terrain, "weights").reshape(32, 32, 5)
            self.assertLess(abs(paint.sum(2) - 1).max(), 1e-6)
            self.assertLess(abs(paint - weights[31 * z : 31 * z + 32, 31 * x : 31 * x + 32]).max(), 1.001 / 255)
            beside = [by_place.get(place) for place in ((x - 1, z), (x, z + 1), (x + 1, z), (x, z - 1))]
            self.assertEqual(
                [each.text for each in terrain.iter("neighbor")],
                [None if each is None else each.get("name") for each in beside],
            )
            self.assertEqual([layer.text for layer in terrain.iter("layer")], MATERIALS)
            self.assertEqual(terrain.get("parent"), NAME)

    def test_an_earlier_builds_other_tiles_are_hidden_but_no_other_terrain(self):
        project = temp_folder(self)
        esker(project, "build", write_stripes(project), "--for", "unity", "-o", "Assets/a")
        earlier = ["Assets/a/stripes_terrain_1_0.asset", "Assets/a/mine.asset", "Assets/b/stripes_terrain_1_0.asset"]
        scene = import_into_scene(project, project / "Assets/a", *earlier)
        self.assertEqual([each.text for each in scene if each.tag == "earlier"], earlier[1:])

    def test_under_hdrp_a_tile_gets_the_layers_that_it_shows_and_never_more_than_eight(self):
        project = temp_folder(self)
        build = ["build", write_stripes(project), "--for", "unity", "-o", "Assets/a"]
        esker(project, *build)
        self.assertEqual(len(import_into_scene(project, project / "Assets/a")[0].findall("layer")), 10)
        with self.assertRaises(subprocess.CalledProcessError) as refusal:
            import_into_scene(project, project / "Assets/a", "hdrp")
        self.assertIn(b"smaller --tile", refusal.exception.stderr)

        esker(project, *build, "--tile", 33)
        terrains = {each.get("name"): each for each in import_into_scene(project, project / "Assets/a", "hdrp")}
        names = [layer.text for layer in terrains["stripes_terrain_1_0"].iter("layer")]
        self.assertEqual(names, ["m5", "m6", "m7", "m8", "m9"])
        paint = numpy.fromfile(project / "stripes_terrain_1_0.weights", "<f4").reshape(32, 32, 5)
        self.assertLess(abs(paint.sum(2) - 1).max(), 1e-6)
        self.assertEqual(list(paint[0, [3, 9, 15, 22, 28]].argmax(1)), [0, 1, 2, 3, 4])


if __name__ == "__main__":
    unittest.main()
