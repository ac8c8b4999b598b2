"""What a release offered stays, and what it stored still opens.

Nothing in tests/promises is ever changed or removed: if one of these fails, hint the code.
"""

import json
import shutil

import esker
import numpy as np
import pytest
import surface
from numpy.testing import assert_allclose, assert_array_equal
from surface import STORED

# What every stored heightmap holds: 4 x 3 samples, 10 m apart, from (500000, 4000000).
HEIGHTS = np.array([[-64, 0, 32, 448], [16, 128, 256, 64], [8, -32, 96, 192]], np.float32)


@pytest.mark.parametrize("part", surface.PARTS)
def test_all_that_was_promised_is_still_there(part):
    promised = {line for line in surface.PROMISED.read_text().splitlines() if line.startswith(part + " ")}
    assert promised
    assert sorted(promised - surface.facts(part)) == []


def test_the_package_shows_no_name_that_it_does_not_list():
    assert sorted(name for name in dir(esker) if not name.startswith("_")) == sorted(esker.__all__)


@pytest.mark.parametrize("name", ["a.png", "a.r16", "a.r32", "a.exr", "a.ter", "typed.r16"])
def test_a_stored_heightmap_gives_the_same_heights_in_the_same_place(name):
    terrain = esker.load(STORED / name)
    # Terragen's step is a multiple of the cell, and so cannot hold these exactly.
    assert_allclose(terrain.read(), HEIGHTS, rtol=0, atol=0.004 if name == "a.ter" else 0)
    assert (terrain.origin, terrain.size) == ((500000, 4000000), (30, 20))
    assert ("UTM zone 11N" in (terrain.crs or "")) == (name == "a.r32")


def test_a_stored_picture_in_colour_keeps_its_place():
    recipe = esker.Recipe().layer("import", path=STORED / "colours.png")
    with pytest.raises(esker.InputError, match="import it with encoding"):
        esker.Terrain(recipe)
    terrain = esker.Terrain(recipe.set("layer.1.encoding", "terrarium"))
    assert_array_equal(terrain.read(), HEIGHTS)
    assert terrain.origin == (500000, 4000000)


def test_a_stored_flat_recipe_gives_the_same_heights():
    terrain = esker.load(STORED / "flat.toml")
    high = HEIGHTS > 100
    assert_array_equal(terrain.read(), np.maximum(HEIGHTS + 50 * high - 1000 * 0.25 * ~high, -200))
    assert (terrain.spacing, terrain.sea_level) == ((10, 10), -20)


def test_a_stored_planet_gives_the_same_heights_and_its_buildings():
    planet = esker.load(STORED / "planet.toml")
    assert_allclose(planet.with_spacing(100).height([-100, 30], [0, 40]), [12, 312], atol=0.01)
    assert planet.info(resolution=9)["cities"][0]["buildings"] > 0


def test_a_file_from_a_later_release_is_refused_as_such(tmp_path):
    with pytest.raises(esker.InputError, match="recipe is version 2"):
        esker.Recipe("version = 2\n[novel]\n[[layer]]\nop = 'novel'")
    shutil.copy(STORED / "a.r32", tmp_path)
    (tmp_path / "a.r32.json").write_text(json.dumps({"version": 2, "novel": {"a": [{"b": 1}]}}))
    with pytest.raises(esker.InputError, match="sidecar is version 2"):
        esker.load(tmp_path / "a.r32")
