"""Blender imports each mesh format, and its rays find the source's heights."""

import json
import subprocess
import unittest

import numpy as np
from support import esker, temp_folder

RECIPE = """
world = {size = [3000, 2000], resolution = [61, 41], origin = [612000, 5123000]}
layer = [{op = "noise", wavelength = 1500, amplitude = 400}]
"""

# Runs inside Blender. Each job names files to import together, and points to drop rays on.
PROBE = """
import json
import bmesh, bpy, numpy
numpy.bool = bool  # Blender 3.4's glTF importer uses this alias, which NumPy 1.24 lacks.
from mathutils.bvhtree import BVHTree

old = bpy.app.version < (4, 0)
importers = {
    "glb": bpy.ops.import_scene.gltf,
    "obj": bpy.ops.wm.obj_import,
    "ply": bpy.ops.import_mesh.ply if old else bpy.ops.wm.ply_import,
    "stl": bpy.ops.wm.stl_import,
}
results = []
for job in json.load(open("jobs.json")):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for name in job["files"]:
        importers[name[-3:]](filepath=name)
    bpy.context.view_layer.update()
    whole = bmesh.new()
    for thing in bpy.context.scene.objects:
        thing.data.transform(thing.matrix_world)
        whole.from_mesh(thing.data)
    whole.normal_update()
    tree = BVHTree.FromBMesh(whole)
    hits = [tree.ray_cast((x, y, 1000), (0, 0, -1)) for x, y in job["points"]]
    results.append({
        "low": [min(v.co[axis] for v in whole.verts) for axis in range(3)],
        "high": [max(v.co[axis] for v in whole.verts) for axis in range(3)],
        "heights": [hit[0].z for hit in hits],
        "faces_up": all(hit[1].z > 0 for hit in hits),
        "closed": all(edge.is_manifold for edge in whole.edges),
        "images": [list(image.size) for image in bpy.data.images],
    })
json.dump(results, open("results.json", "w"))
"""


class Blender(unittest.TestCase):
    def test_every_format_loads_at_true_size_the_right_way_round(self):
        folder = temp_folder(self)
        (folder / "land.toml").write_text(RECIPE)
        esker(folder, "build", "land.toml", "-o", "land.r32")
        heights = np.fromfile(folder / "land.r32", "<f4").reshape(41, 61)
        for name in ("a.glb", "a.obj", "a.ply"):
            esker(folder, "build", "land.toml", "-o", name)
        esker(folder, "build", "land.toml", "-o", "t.glb", "--tile", 33, "--max-error", 5)
        esker(folder, "build", "land.toml", "-o", "a.stl", "--print-size", 150)
        # A millimetre aside, since a ray can slip between triangles at a vertex.
        points = np.array([(50 * c + 0.001, 2000 - 50 * r + 0.0004) for r in range(1, 40) for c in range(1, 60)])
        sets = [["a.glb"], ["a.obj"], ["a.ply"], sorted(path.name for path in folder.glob("t_*.glb"))]
        jobs = [{"files": files, "points": points.tolist()} for files in sets]
        jobs.append({"files": ["a.stl"], "points": (points / 20).tolist()})
        (folder / "jobs.json").write_text(json.dumps(jobs))
        command = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python-expr", PROBE]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        *surfaces, solid = json.loads((folder / "results.json").read_text())

        inner = heights[1:-1, 1:-1].ravel()
        for files, found, tolerance in zip(sets, surfaces, (0.005, 0.005, 0.005, 5.005), strict=True):
            with self.subTest(files[0]):
                np.testing.assert_allclose(found["low"][:2] + found["high"][:2], [0, 0, 3000, 2000], atol=0.001)
                np.testing.assert_allclose(found["heights"], inner, atol=tolerance)
                self.assertTrue(found["faces_up"])
        self.assertEqual(surfaces[0]["images"], [[61, 41]])
        np.testing.assert_allclose(solid["low"] + solid["high"][:2], [0, 0, 0, 150, 100], atol=0.001)
        np.testing.assert_allclose(solid["heights"], (inner - heights.min()) / 20 + 3, atol=0.001)
        self.assertTrue(solid["closed"] and solid["faces_up"])
