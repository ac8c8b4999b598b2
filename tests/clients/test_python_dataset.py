"""MuJoCo loads the data set that the manual's Python program makes."""

import os
import subprocess
import unittest

import mujoco
import numpy as np
from support import ESKER, ROOT, temp_folder


class PythonDataset(unittest.TestCase):
    def test_a_ray_at_each_model_s_origin_hits_its_spawn_height(self):
        folder = temp_folder(self)
        # The package is built for the system's Python, which has no MuJoCo.
        subprocess.run(
            ["/usr/bin/python3", ROOT / "examples/programs/mujoco_dataset.py", folder, "4"],
            env=os.environ | {"PYTHONPATH": str(ESKER.parents[1] / "python")},
            check=True,
        )
        index = np.load(folder / "index.npz")
        self.assertEqual(len(set(index["spawn_heights"])), 4)
        for seed, height in zip(index["seeds"], index["spawn_heights"], strict=True):
            (path,) = (folder / str(seed)).glob("*.xml")
            model = mujoco.MjModel.from_xml_path(str(path))
            data = mujoco.MjData(model)
            mujoco.mj_forward(model, data)
            # A ray exactly through a vertex can slip between triangles.
            drop = mujoco.mj_ray(model, data, [2e-6, 1e-6, 10], [0, 0, -1], None, 1, -1, np.zeros(1, "i4"))
            self.assertAlmostEqual(10 - drop, height, delta=1e-4)
