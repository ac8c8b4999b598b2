"""MuJoCo loads the model, hits it with rays, rests a ball on it and draws it with Mesa's software renderer."""

import unittest

import mujoco
import numpy as np
from simulators import LEVEL, LOPSIDED, export, place_of
from support import temp_folder

# 130 m at the rim and 100 m at (8, -4) from the centre, where four tiles of 9 samples meet.
BOWL = """
world = {size = [48, 24], resolution = 97}
layer = [
  {op = "shape", type = "rectangle", size = 1000, feather = 0, height = 130},
  {op = "shape", at = [32, 8], radius = 8, feather = 6, height = -30},
]
"""


def scene(folder, bodies):
    """A model in another folder, which includes the terrain."""
    (folder / "scene.xml").write_text(
        f'<mujoco><include file="out/land.xml"/><worldbody>{bodies}</worldbody></mujoco>',
    )
    model = mujoco.MjModel.from_xml_path(str(folder / "scene.xml"))
    return model, mujoco.MjData(model)


class Mujoco(unittest.TestCase):
    def check_rays(self, recipe, *options):
        folder = temp_folder(self)
        report, truth = export(folder, recipe, "mujoco", *options)
        model = mujoco.MjModel.from_xml_path(str(folder / "out/land.xml"))
        data = mujoco.MjData(model)
        mujoco.mj_forward(model, data)
        hits = np.zeros(truth.shape)
        for row, column in np.ndindex(truth.shape):
            # A ray exactly through a vertex can slip between triangles, so these pass micrometres to one side.
            x, y = place_of(report, column, row)
            start = np.array([x + (2e-6 if x < 0 else -2e-6), y + (1e-6 if y < 0 else -1e-6), 500])
            hits[row, column] = 500 - mujoco.mj_ray(model, data, start, [0, 0, -1], None, 1, -1, np.zeros(1, "i4"))
        self.assertLess(np.abs(hits - truth).max(), 1e-3)
        return truth

    def test_rays_hit_a_terrain_of_100_to_130_m(self):
        truth = self.check_rays(BOWL)
        self.assertEqual((truth.min(), truth.max()), (100, 130))

    def test_rays_hit_level_ground(self):
        self.check_rays(LEVEL)

    def test_rays_hit_a_lopsided_terrain_with_negative_heights(self):
        self.assertLess(self.check_rays(LOPSIDED).min(), 0)

    def test_rays_hit_tiles(self):
        self.check_rays(LOPSIDED, "--tile", 17)
        self.check_rays(BOWL, "--tile", 9)

    def drop(self, recipe, options, x, y, z):
        """The model and its state, some seconds after a ball of 0.25 m is let go."""
        folder = temp_folder(self)
        export(folder, recipe, "mujoco", *options)
        ball = '<geom size="0.25" condim="6" friction="1 0.1 0.3"/>'
        model, data = scene(folder, f'<body pos="{x} {y} {z}"><freejoint/>{ball}</body>')
        mujoco.mj_step(model, data, 2000)
        self.assertLess(np.abs(data.qvel[:3]).max(), 1e-2)
        return model, data

    def test_a_ball_rests_on_the_ground(self):
        for recipe, options, x, y, ground in [
            (LEVEL, [], 3.3, 2.1, -7.5),
            (BOWL, [], 8.1, -4.2, 100),
            (BOWL, [], -15.1, 6.2, 130),
            (BOWL, ["--tile", 9], 8, -4, 100),
        ]:
            with self.subTest(ground=ground, options=options):
                _, data = self.drop(recipe, options, x, y, ground + 0.5)
                self.assertAlmostEqual(data.qpos[2], ground + 0.25, delta=1e-3)

    def test_a_ball_rests_in_the_hollow_of_a_lopsided_terrain(self):
        report, truth = export(temp_folder(self), LOPSIDED, "mujoco")
        inside = truth[3:-3, 3:-3]
        row, column = np.add(np.unravel_index(inside.argmin(), inside.shape), 3)
        _, data = self.drop(LOPSIDED, [], *place_of(report, column, row), inside.min() + 0.4)
        self.assertAlmostEqual(data.qpos[2], inside.min() + 0.25, delta=0.02)

    def test_colours_lie_where_the_recipe_puts_them(self):
        for options in [], ["--tile", 33]:
            folder = temp_folder(self)
            export(folder, LOPSIDED, "mujoco", *options)
            model, data = scene(folder, '<camera name="above" pos="0 0 1000" fovy="1.8"/>')
            mujoco.mj_forward(model, data)
            with mujoco.Renderer(model, 64, 128) as renderer:
                renderer.update_scene(data, "above")
                picture = renderer.render().astype(int)
            red = picture[..., 0] > picture[..., 2]
            self.assertTrue(red[4:30, 4:60].all())
            self.assertFalse(red[36:60, 4:124].any() or red[4:60, 68:124].any())
