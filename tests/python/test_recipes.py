"""Recipes, batches and pickles."""

import csv
import pickle
import re
import subprocess
import sys

import esker
import numpy as np
import pytest
from numpy.testing import assert_array_equal


def heights(recipe):
    return esker.Terrain(recipe).read()


def from_array(array):
    return heights(esker.Recipe().world(size=100, resolution=np.shape(array)[::-1]).layer(array, voids="keep"))


def test_a_recipe_in_code_equals_the_same_in_a_file(eroded):
    recipe = (
        esker.Recipe()
        .seed(np.uint8(5))
        .world(size=np.array([4000, 3000]), origin=(np.float32(100), -200), resolution=np.int64(65), wrap=np.False_)
        .layer("noise", name="peaks", amplitude=1, wavelength="2 km", octaves=None)
        .layer("erode", bake=65)
        .field("steep", "slope", between=(10, 90), feather=5)
        .add("material", name="rock", color="#777777")
        .set("layer.peaks.amplitude", 600)
    )
    for terrain in esker.Terrain(recipe), esker.Terrain(esker.Recipe(recipe.toml())):
        assert_array_equal(terrain, esker.load(eroded))
        assert_array_equal(terrain.read(field="steep"), esker.load(eroded).read(field="steep"))


def test_a_climate_sets_the_temperature_at_sea_level():
    recipe = esker.Recipe().world(resolution=9).layer("constant", height=1000).climate(temperature=20)
    assert esker.Terrain(recipe).read(field="temperature")[4, 4] == pytest.approx(20 - 6.5, abs=1e-3)


def test_changing_a_recipe_leaves_its_copies_and_terrains_alone(hills):
    recipe = hills.recipe
    terrain, twin = esker.Terrain(recipe), recipe.copy()
    recipe.seed(9)
    assert not np.array_equal(heights(recipe), hills)
    for same in heights(twin), terrain, pickle.loads(pickle.dumps(terrain)), heights(hills.recipe):
        assert_array_equal(same, hills)


def test_ops_are_those_of_the_command_line(command):
    listed = command("ops")
    assert list(esker.ops()) == [op["name"] for op in listed]
    assert [list(op["parameters"].values()) for op in esker.ops().values()] == [op["parameters"] for op in listed]


SAMPLES = np.arange(35).reshape(5, 7) % 11


@pytest.mark.parametrize(
    "array",
    [
        *(SAMPLES.astype(dtype) for dtype in ["?", "u1", "i8", ">i2", "f2", "f4", ">f4", "f8"]),
        np.asfortranarray(SAMPLES),
        SAMPLES.astype("f4")[::-1, ::2],
        np.broadcast_to(SAMPLES[0], (5, 7)),
        SAMPLES.tolist(),
    ],
)
def test_an_array_of_any_type_and_layout_comes_back_as_it_went_in(array):
    assert_array_equal(from_array(array), array)


def test_masked_samples_and_nan_are_voids():
    holed = np.where(SAMPLES == 10, np.nan, SAMPLES)
    assert_array_equal(from_array(holed), holed)
    assert_array_equal(from_array(np.ma.masked_equal(SAMPLES, 10)), holed)
    assert_array_equal(from_array(np.ma.array(SAMPLES)), SAMPLES)


def test_an_array_masks_a_layer(hills):
    mask = np.zeros(hills.shape)
    mask[:, 16:] = 1
    recipe = hills.recipe.field("east", mask).set("layer.1.mask", "east")
    assert_array_equal(heights(recipe), hills.read() * mask)


def test_a_pickle_holds_the_array_as_it_was_given():
    array = SAMPLES.astype("f4")
    recipe = esker.Recipe().world(size=100, resolution=(7, 5)).layer(array)
    array[:] = 0
    assert_array_equal(heights(pickle.loads(pickle.dumps(recipe))), SAMPLES)


def test_a_pickle_keeps_its_grid_and_name_and_outlives_the_recipe_file(eroded):
    terrain = esker.load(eroded, seed=3).with_resolution(20, 9).with_spacing(150)
    pickled = pickle.dumps(terrain)
    eroded.unlink()
    assert max(terrain.spacing) <= 150
    assert_array_equal(pickle.loads(pickled), terrain)
    pickle.loads(pickled).write(eroded.parent / "out", for_="mujoco")
    assert (eroded.parent / "out/land.xml").exists()


def test_paths_start_from_where_the_recipe_was_made(hills, tmp_path, monkeypatch):
    path = tmp_path / 'Þórsmörk "1".tif'
    hills.write(path)
    monkeypatch.chdir(tmp_path)
    recipes = esker.Recipe().layer("import", path=path.relative_to(tmp_path)), esker.Recipe.load(path.name)
    monkeypatch.chdir(tmp_path.parent)
    for recipe in recipes:
        assert_array_equal(heights(pickle.loads(pickle.dumps(recipe))), hills)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: esker.Recipe().layer("noise", octave=3), "octaves"),
        (lambda: esker.Recipe().layer("noise", amplitude=np.nan), "amplitude"),
        (lambda: esker.Recipe("seed = = 1"), "recipe:1:"),
        (lambda: esker.Recipe.load("absent.toml"), "absent.toml"),
        (lambda: esker.Recipe().layer(np.zeros(9)), r"\(9,\)"),
        (lambda: esker.Recipe().layer(np.zeros((3, 3, 3))), r"\(3, 3, 3\)"),
        (lambda: esker.Recipe().layer(np.zeros((0, 3))), "array"),
        (lambda: esker.Recipe().layer(np.zeros((3, 3), complex)), "complex"),
    ],
)
def test_a_bad_recipe_is_a_value_error_that_names_the_cause(make, message):
    with pytest.raises(esker.InputError, match=message) as raised:
        esker.Terrain(make())
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), ValueError)


def test_a_value_of_another_type_is_refused_by_its_key():
    with pytest.raises(TypeError, match="amplitude.*dict"):
        esker.Recipe().layer("noise", amplitude={})


def test_a_batch_is_the_data_set_of_the_command_line(eroded, command, tmp_path):
    vary = {"layer.peaks.wavelength": ("1 km", "3 km"), "layer.peaks.octaves": (2, 6)}
    batch = esker.Batch(
        esker.Recipe.load(eroded), np.arange(3, 9), vary=vary, choose={"layer.1.type": ["fbm", "ridged"]}
    )
    varied = ["layer.peaks.wavelength=1km..3km", "layer.peaks.octaves=2..6", "layer.1.type=fbm,ridged"]
    command(
        "build",
        eroded,
        "--seeds",
        "3-8",
        *(word for text in varied for word in ("--vary", text)),
        "-o",
        "out/{seed}.r32",
    )
    written = [(tmp_path / f"out/{seed}.r32").read_bytes() for seed in batch.seeds]
    assert batch.read().tobytes() == b"".join(written)
    assert [terrain.read().tobytes() for terrain in pickle.loads(pickle.dumps(batch))] == written
    rows = list(csv.DictReader((tmp_path / "out/manifest.csv").read_text().splitlines()))
    for key, values in batch.values.items():
        assert values == [type(values[0])(row[key]) for row in rows]


def test_a_batch_reads_a_window_of_a_field_in_the_order_of_its_seeds(hills):
    shares = []
    batch = esker.Batch(hills.recipe, [9, 2, 5])
    slopes = batch.read((1, 2, 5, 4), field="slope", progress=lambda stage, share: shares.append(share))
    assert_array_equal(
        slopes, [esker.Terrain(hills.recipe.seed(seed)).read((1, 2, 5, 4), field="slope") for seed in (9, 2, 5)]
    )
    assert shares == [1 / 3, 2 / 3, 1]


def test_a_bad_batch_is_refused(hills):
    with pytest.raises(esker.InputError, match=r"seed \d+: .*shape"):
        esker.Batch(hills.recipe, range(20), vary={"world.resolution": (9, 30)}).read()
    with pytest.raises(esker.InputError, match="amplitude"):
        esker.Batch(hills.recipe, [1], vary={"layer.1.amplitud": (1, 2)})
    with pytest.raises(esker.InputError, match="choose"):
        esker.Batch(hills.recipe, [1], vary={"layer.1.amplitude": (1, 2, 3)})
    for seeds in [], [-1], [2**64]:
        with pytest.raises(esker.InputError, match="seeds"):
            esker.Batch(hills.recipe, seeds)


def test_the_data_set_program_writes_models_that_match_its_index(root, tmp_path):
    subprocess.run([sys.executable, root / "examples/programs/mujoco_dataset.py", tmp_path / "set", "3"], check=True)
    index = np.load(tmp_path / "set/index.npz")
    assert len(set(index["amplitudes"])) == 3
    assert_array_equal(index["spawn_heights"], index["heights"][:, 64, 64])
    for seed, expected in zip(index["seeds"], index["heights"], strict=True):
        (field,) = (tmp_path / f"set/{seed}").glob("*_height.bin")
        assert_array_equal(np.fromfile(field, "<f4", offset=8).reshape(129, 129)[::-1], expected)


def test_the_manual_quotes_the_data_set_program_and_its_first_example_runs(root, tmp_path, monkeypatch):
    quoted = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    assert (root / "examples/programs/mujoco_dataset.py").read_text() in quoted
    monkeypatch.chdir(tmp_path)
    exec(quoted[0], {})
    assert (tmp_path / "peaks.png").exists()


def test_variables_reach_an_included_recipe(tmp_path):
    (tmp_path / "part.toml").write_text('variables.up = 1\nlayer = [{op = "constant", height = "$up"}]')
    recipe = esker.Recipe(folder=tmp_path).world(resolution=5).variables(top=12)
    recipe.layer("recipe", path="part.toml", variables={"up": "$top"})
    assert (esker.Terrain(recipe).read() == 12).all()
    again = esker.Recipe(recipe.toml(), folder=tmp_path).set("variables.top", 30)
    assert (esker.Terrain(again).read() == 30).all()
