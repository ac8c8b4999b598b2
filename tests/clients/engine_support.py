"""A recipe with awkward names, for the tests of editor scripts."""

import json

import numpy
from support import esker

NAME = "a \"b\" <c>\n'''d 岩"
MATERIALS = ['"); Boom("', "line\nbreak", "</x> & \\", "岩", "snow"]
WEST, SOUTH, EAST, NORTH = 100, 50, 1300, 650


def write_recipe(folder):
    text = f"""
[world]
size = [{EAST - WEST}, {NORTH - SOUTH}]
origin = [{WEST}, {SOUTH}]
[[layer]]
op = "noise"
wavelength = 900
amplitude = 300
[[material]]
name = {json.dumps(MATERIALS[0])}
color = "#336699"
"""
    for i, name in enumerate(MATERIALS[1:]):
        text += f'[[field.f{i}]]\nop = "noise"\nwavelength = 400\namplitude = 1\noctaves = 1\n'
        text += f'[[material]]\nname = {json.dumps(name)}\nmask = "f{i}"\n'
    path = folder / f"{NAME}.toml"
    path.write_text(text)
    return path


def samples(recipe, columns, rows, *options):
    """Metres, or a field's values, north row first."""
    esker(recipe.parent, "build", recipe, "--resolution", f"{columns}x{rows}", "-o", "source.r32", *options)
    return numpy.fromfile(recipe.parent / "source.r32", "<f4").reshape(rows, columns).astype(float)


def exact_weights(recipe, columns, rows):
    """Each material's share, 0 to 1."""
    weights = [numpy.ones((rows, columns))]
    for i in range(len(MATERIALS) - 1):
        cover = samples(recipe, columns, rows, "--field", f"f{i}").clip(0, 1)
        weights = [weight * (1 - cover) for weight in weights] + [cover]
    return numpy.array(weights)
