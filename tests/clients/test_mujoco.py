"""MuJoCo loads the model, hits it with rays, rests a ball on it and draws it with Mesa's software renderer."""

import unittest

import mujoco
import numpy as np
from simulators import LEVEL, LOPSIDED, dressed, export, instances, place_of, placed
from support import esker, temp_folder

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

    def test_the_example_course_has_its_risers_and_slopes(self):
        folder = temp_folder(self)
        esker(folder, "new", "course")
        files = [*folder.rglob("*.toml")]
        self.assertLess(sum(len(file.read_text().splitlines()) for file in files), 80)
        esker(folder, "build", "course.toml", "--for", "mujoco", "-o", "out")
        model = mujoco.MjModel.from_xml_path(str(folder / "out/course.xml"))
        data = mujoco.MjData(model)
        mujoco.mj_forward(model, data)

        def ground(stage, lane, east, north=0.013):
            start = np.array([8 * stage - 20 + east, 8 * lane - 12 + north, 10])
            return 10 - mujoco.mj_ray(model, data, start, [0, 0, -1], None, 1, -1, np.zeros(1, "i4"))

        roughness = []
        for stage in range(6):
            riser, slope = 0.05 + 0.03 * stage, 0.1 + 0.06 * stage
            # The middle of each tread, from the level foot in the west to the platform.
            treads = [-3.56 + 0.3 * k for k in range(10)]
            for lane, sign in (0, 1), (1, -1):
                heights = [ground(stage, lane, east) for east in treads]
                np.testing.assert_allclose(heights, sign * riser * np.arange(10), atol=1e-4)
                self.assertAlmostEqual(ground(stage, lane, 0.91, -0.92), sign * 9 * riser, delta=1e-4)
            for out in np.arange(0.02, 3.9, 0.31):
                height = slope * np.clip(3.5 - out, 0, 2.5)
                self.assertAlmostEqual(ground(stage, 2, -out, 0.007), height, delta=1e-4)
                self.assertAlmostEqual(ground(stage, 2, 0.007, out), height, delta=1e-4)
            places = np.arange(-2.93, 3, 0.41)
            roughness.append(np.std([ground(stage, 3, east, north + 0.003) for east in places for north in places]))
        self.assertTrue(np.all(np.diff(roughness) > 0), roughness)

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

    def test_water_and_roads_are_seen_at_their_levels_and_a_ball_sinks_through(self):
        folder = temp_folder(self)
        export(folder, dressed(), "mujoco")
        model, data = scene(folder, '<body pos="-16 16 6"><freejoint/><geom size="0.25" group="4"/></body>')
        mujoco.mj_step(model, data, 1500)
        self.assertAlmostEqual(data.qpos[2], 3.25, delta=1e-3)
        for name, x, y, z in [("lakes", -14.2, 17.3, 5), ("sea", 29.1, 16.3, 0), ("roads", 3.3, -25.1, 5.04)]:
            geom = np.zeros(1, "i4")
            fall = mujoco.mj_ray(model, data, [x, y, 50], [0, 0, -1], np.uint8([1, 1, 0, 0, 0, 0]), 1, -1, geom)
            self.assertEqual(model.geom(geom[0]).name, f"land_{name}")
            self.assertAlmostEqual(50 - fall, z, delta=1e-3)

    def test_a_road_lies_just_above_the_triangles_of_rough_ground(self):
        folder = temp_folder(self)
        road = '{op = "path", points = [[-9, 16], [70, 16]]}, {op = "noise", wavelength = 3, amplitude = 2}'
        export(folder, f"world = {{size = 32, resolution = 33}}\nlayer = [{road}]", "mujoco")
        model, data = scene(folder, "")
        mujoco.mj_forward(model, data)
        for x, y in np.random.default_rng(1).uniform((-15, -3), (15, 3), (50, 2)):
            ground, top = (
                mujoco.mj_ray(model, data, [x, y, 50], [0, 0, -1], np.eye(6, dtype="u1")[group], 1, -1, None)
                for group in (0, 1)
            )
            self.assertAlmostEqual(ground - top, 0.04, delta=1e-3)

    def test_trunks_stop_a_ball(self):
        folder = temp_folder(self)
        export(folder, dressed(), "mujoco")
        model, data = scene(folder, '<body><freejoint/><geom size="0.1"/></body>')
        trees = instances(folder, 'a "<&\n')
        self.assertGreater(len(trees), 3)
        for tree in trees:
            for aside, contacts in (0.25, 1), (0.5, 0):
                data.qpos[:3] = placed(tree, [aside, 0, 7])
                mujoco.mj_forward(model, data)
                self.assertEqual(data.ncon, contacts)

    def test_a_users_model_stands_as_its_instances_say(self):
        folder = temp_folder(self)
        # Its tips are 1 m east, 2 m north and 3 m up.
        (folder / "my rock.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 0 -2\nv 0 3 0\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n")
        export(folder, dressed("my rock.obj"), "mujoco")
        model, data = scene(folder, "")
        mujoco.mj_forward(model, data)
        corners = []
        for geom in np.flatnonzero(model.geom_matid == model.material("land-rock").id):
            first = model.mesh_vertadr[model.geom_dataid[geom]]
            corners.append(
                model.mesh_vert[first : first + 4] @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]
            )
        rocks = instances(folder, "rock")
        self.assertEqual(len(corners), len(rocks))
        for rock in rocks:
            found = min(corners, key=lambda each, rock=rock: np.linalg.norm(each[0] - placed(rock, [0, 0, 0])))
            for corner, tip in zip(found, [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]], strict=True):
                # Sizes are rounded by up to 3%.
                self.assertLess(np.linalg.norm(corner - placed(rock, tip)), 2e-3 + 0.03 * rock["scale"] * max(tip))
