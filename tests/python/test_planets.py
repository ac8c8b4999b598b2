"""Pieces of planets, and their tiles near a pole."""

import esker
import numpy as np


def planet():
    return esker.Recipe().planet(radius=1e6).layer("noise", wavelength=5000, amplitude=800, octaves=3)


def test_a_piece_is_a_flat_terrain_that_a_planet_can_write_too(tmp_path):
    piece = esker.Terrain(planet().world(center=(170, -60), size=2000, resolution=65))
    assert not piece.planet
    assert piece.origin == (-1000, -1000)
    whole = esker.Terrain(planet())
    assert abs(piece.read()[32, 32] - whole.with_spacing(5).height(170, -60)) < 0.5
    whole.write(tmp_path / "a.r32", piece=(170, -60, 2000), resolution=65)
    assert np.array_equal(np.fromfile(tmp_path / "a.r32", "<f4").reshape(65, 65), piece.read())


def test_a_tile_at_a_pole_covers_as_many_addresses_as_its_span():
    selector = esker.TileSelector(esker.Terrain(planet()))
    for tile, span in [(esker.Tile(5, 8, 31), 8), (esker.Tile(5, 9, 31), 1), (esker.Tile(5, 8, 16), 1)]:
        assert selector.span(tile) == span
        mesh = selector.mesh(tile)
        x, y, _ = (mesh.positions[[-129, -1]] + np.array(mesh.origin)).T
        assert np.allclose(np.degrees(np.arctan2(y, x)), np.array([tile.x, tile.x + span]) * 180 / 32 - 180)
