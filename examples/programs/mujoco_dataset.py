"""Makes rough ground for a legged robot: mujoco_dataset.py FOLDER COUNT."""

import sys
from pathlib import Path

import esker
import numpy as np

folder, count = Path(sys.argv[1]), int(sys.argv[2])

recipe = esker.Recipe().world(size=16, resolution=129)
recipe.layer("noise", name="ground", wavelength=4, octaves=4)
batch = esker.Batch(
    recipe,
    range(1, count + 1),
    vary={"layer.ground.amplitude": (0.1, 0.8)},
    choose={"layer.ground.type": ["fbm", "ridged"]},
)

folder.mkdir(parents=True, exist_ok=True)
spawn_heights = []
for seed, terrain in zip(batch.seeds, batch, strict=True):
    terrain.write(folder / str(seed), for_="mujoco")
    spawn_heights.append(terrain.height(8, 8))  # The model's origin.

np.savez(
    folder / "index.npz",
    seeds=batch.seeds,
    amplitudes=batch.values["layer.ground.amplitude"],
    spawn_heights=spawn_heights,
    heights=batch.read(),
)
