"""What a terrain gives."""

import struct
import tracemalloc

import esker
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RAMP_NORMAL = np.array([-2, -1, 4]) / np.sqrt(21)
PLANET = 'planet = {}\nlayer = [{op = "noise", wavelength = "3000 km"}]'


@pytest.mark.parametrize("field", [None, "steep", "slope"])
def test_an_eroded_map_has_the_bytes_that_the_command_line_writes(eroded, command, tmp_path, field):
    command("build", eroded, "-o", "land.r32", *(["--field", field] if field else []))
    samples = esker.load(eroded, threads=1).read(field=field)
    assert samples.dtype == np.float32 and samples.std() > 0
    assert samples.tobytes() == (tmp_path / "land.r32").read_bytes()


def test_points_on_the_grid_equal_its_samples(eroded):
    terrain = esker.load(eroded)
    x, y = terrain.coordinates()
    assert (x[0], x[-1], y[0], y[-1]) == (100, 4100, 2800, -200)
    assert_array_equal(terrain.height(x, y[:, None]), terrain)
    assert "steep" in terrain.fields
    assert_array_equal(terrain.field_at("steep", x, y[:, None]), terrain.read(field="steep"))


def test_a_window_is_a_slice_and_fills_out_in_place(hills):
    stack = np.zeros((2, 4, 5), np.float32)
    out = stack[1]
    assert hills.read(np.array([3, 2, 5, 4]), out=out) is out
    assert_array_equal(stack, [np.zeros((4, 5)), np.asarray(hills, float)[2:6, 3:8]])


def test_reading_allocates_one_array(hills):
    tracemalloc.start()
    heights = np.asarray(hills.with_resolution(1025))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert heights.flags.owndata and heights.nbytes <= peak < 1.1 * heights.nbytes


def test_a_plane_has_its_heights_and_normal_everywhere(ramp):
    x, y = np.random.default_rng(1).uniform(8, 56, (2, 3, 50))
    assert_allclose(ramp.height(x, y), x / 2 + y / 4 + 10, atol=1e-4)
    assert_allclose(ramp.normal(x, 20), np.broadcast_to(RAMP_NORMAL, (3, 50, 3)), atol=1e-5)
    assert isinstance(ramp.height(2, 4), np.float32) and ramp.height(2, 4) == 12
    assert ramp.height([], []).shape == (0,)


def test_rays_meet_a_plane_or_miss(ramp):
    hit = ramp.cast((10, 20, 100), [(0, 0, -2), (0, 0, 1)])
    assert_allclose(hit.distance, [80, np.inf])
    assert_allclose(hit.position, [(10, 20, 20), [np.nan] * 3])
    assert_allclose(hit.normal[0], RAMP_NORMAL, atol=1e-6)
    assert ramp.cast((10, 20, 100), (0, 0, -1), max_distance=79).distance == np.inf


def test_a_mesh_lies_on_the_ground_and_a_plane_needs_two_triangles(ramp):
    mesh = ramp.mesh((1, 2, 5, 4))
    x, y, z = (mesh.positions + mesh.origin).T
    assert_allclose(z, x / 2 + y / 4 + 10)
    assert (mesh.normals.shape, mesh.triangles.shape, mesh.triangles.max()) == ((20, 3), (24, 3), 19)
    assert len(ramp.mesh(max_error=0.01).triangles) == 2


def test_the_mesh_of_a_world_that_wraps_reaches_its_edges():
    terrain = esker.Terrain(esker.Recipe().world(size=64, resolution=9, wrap=True).layer("noise", wavelength=32))
    assert_array_equal(np.ptp(terrain.mesh().positions[:, :2], axis=0), (64, 64))


def test_only_an_endless_selector_has_tiles_past_the_edge(hills):
    def tiles(**options):
        return esker.TileSelector(hills, **options).select((-2000, 200, 900), (0, 0, -1), up=(0, 1, 0), size=(8, 8))

    assert tiles(endless=True)
    assert not tiles()


def test_an_endless_terrain_is_read_and_flown_over_anywhere(hills):
    land = esker.Recipe().world(size=1024, spacing=8, endless=True).layer("noise", wavelength=3000, amplitude=400)
    terrain = esker.Terrain(land)
    assert terrain.endless
    assert not hills.endless
    x, y = -10_000_000, 7_000_000
    selector = esker.TileSelector(terrain)
    tiles = selector.select((x, y, terrain.height(x, y) + 20), (0, 1, -0.1), size=(320, 200))
    nearest = selector.mesh(esker.Tile(tiles[0].level, tiles[0].x, tiles[0].y))
    vertices = nearest.positions + nearest.origin
    assert_array_equal(np.diff(vertices[:129, 0]), 8)
    assert_allclose(vertices[:, 2], terrain.height(vertices[:, 0], vertices[:, 1]), atol=1e-3)
    assert selector.mesh(tiles[-1]).origin[1] - y > 100_000


def test_points_rays_chunks_and_tiles_agree_on_far_eroded_land():
    land = esker.Recipe().world(size=8192, spacing=256, endless=True).layer("noise", wavelength=30_000, amplitude=2000)
    terrain = esker.Terrain(land.layer("erode"))
    x, y = -10_240_000, -5_120_000
    chunk = terrain.read((x // 256, 32 - y // 256, 4, 4))
    assert terrain.height(x, y) == chunk[0, 0]
    assert terrain.cast((x, y, 9000), (0, 0, -1)).distance == pytest.approx(9000 - chunk[0, 0])
    selector = esker.TileSelector(terrain)
    nearest = selector.select((x + 99, y + 99, chunk[0, 0] + 400), (0, 0, -1), up=(0, 1, 0), size=(640, 640))[0]
    mesh = selector.mesh(esker.Tile(nearest.level, nearest.x, nearest.y))
    vertices = mesh.positions + mesh.origin
    assert_allclose(vertices[:, 2], terrain.height(vertices[:, 0], vertices[:, 1]), atol=0.01)


def test_a_name_with_a_zero_byte_writes_nothing(hills, tmp_path):
    with pytest.raises(esker.InputError, match="zero byte"):
        hills.write(tmp_path / "a\0b.png")
    assert not list(tmp_path.iterdir())


def test_a_nearer_camera_gets_finer_tiles(hills):
    selector = esker.TileSelector(hills.with_resolution(513))
    far, near = (selector.select((400, 200, z), (0, 0, -1), up=(0, 1, 0), size=(64, 40)) for z in (3000, 300))
    assert max(tile.level for tile in near) > max(tile.level for tile in far)
    assert selector.mesh(near[0]).positions.shape == (129 * 129, 3)


@pytest.mark.parametrize(
    "ask",
    [
        lambda t: t.read((0, 0, 0, 5)),
        lambda t: t.read((0, 0, 5)),
        lambda t: t.read((0.5, 0, 5, 5)),
        lambda t: t.read((2**70, 0, 5, 5)),
        lambda t: t.read(field="absent"),
        lambda t: t.read(out=np.zeros(t.shape)),
        lambda t: t.read(out=np.zeros((3, 3), "f4")),
        lambda t: t.read(out=np.zeros(t.shape, "f4", order="F")),
        lambda t: t.read(out=np.broadcast_to(np.zeros(t.shape, "f4"), t.shape)),
        lambda t: t.height(np.nan, 0),
        lambda t: t.height(np.ma.masked_equal([1, 2], 2), 0),
        lambda t: t.normal(0, [1, np.inf]),
        lambda t: t.height([1, 2], [1, 2, 3]),
        lambda t: t.height("1", 2),
        lambda t: t.cast((0, 0), (0, 0, -1)),
        lambda t: t.cast((0, 0, np.nan), (0, 0, -1)),
        lambda t: t.cast((0, 0, 9), (0, 0, 0)),
        lambda t: t.with_resolution(1),
        lambda t: t.with_spacing(np.nan),
        lambda t: t.info(colour=3),
        lambda t: esker.TileSelector(t).select((0, 0, np.nan), (0, 1, 0)),
    ],
)
def test_a_bad_argument_is_an_input_error(hills, ask):
    with pytest.raises(esker.InputError):
        ask(hills)


def test_write_picture_and_info_do_what_the_commands_do(eroded, command, tmp_path):
    terrain = esker.load(eroded)
    theirs = command("build", eroded, "-o", "a.png", "--window", "1,2,30,20", "--range", "-900,900")
    ours = terrain.write(tmp_path / "b.png", window=(1, 2, 30, 20), range=(-900, 900))
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
    assert ours["quantization_error"] == theirs["quantization_error"]
    command("render", eroded, "-o", "map.png", "--size", 64)
    assert terrain.picture(size=64) == (tmp_path / "map.png").read_bytes()
    assert terrain.info()["max"] == pytest.approx(terrain.read().max())


@pytest.mark.parametrize("text", ['world = {size = "900 km", resolution = 500001}\nlayer = [{op = "noise"}]', PLANET])
def test_a_notebook_shows_a_small_picture_of_a_huge_world(text):
    png = esker.Terrain(esker.Recipe(text))._repr_png_()
    assert png.startswith(b"\x89PNG") and max(struct.unpack(">II", png[16:24])) < 800


def test_xarray_has_the_world_s_coordinates(ramp, hills, tmp_path):
    array = ramp.to_xarray((2, 1, 9, 5))
    assert array.dims == ("y", "x") and array.units == array.x.units == "m" and "crs" not in array.attrs
    assert_array_equal(array, (array.y / 4 + array.x / 2 + 10))

    planet = esker.Terrain(esker.Recipe().planet().layer("noise")).with_resolution(37)
    array = planet.to_xarray()
    assert array.dims == ("lat", "lon") and (array.lat[0], array.lon[0]) == (90, -180)
    assert array.sel(lon=90, lat=-30, method="nearest") == planet.height(90, -30)
    assert "WGS" in array.crs and array.spatial_ref.crs_wkt == array.crs


def test_a_warning_is_issued_at_the_caller_s_line(hills, tmp_path):
    with pytest.warns(esker.TerrainWarning) as caught:
        hills.write(tmp_path / "clipped.png", range=(0, 1))
    assert caught[0].filename == __file__


def test_a_planet_is_asked_at_a_centimetre_but_not_read_whole():
    fine = esker.Terrain(esker.Recipe().planet().layer("noise", wavelength=0.2, amplitude=0.1)).with_spacing(0.01)
    window = (fine.shape[1] - 30, fine.shape[0] // 3, 21, 21)
    x, y = fine.coordinates(window)
    assert_allclose(np.diff(y) * 111_319.5, -0.01, rtol=1e-3)
    assert_array_equal(fine.height(x, y[:, None]), fine.read(window))
    for whole in (fine.read, fine.coordinates, fine.info):
        with pytest.raises(esker.InputError, match="window"):
            whole()
