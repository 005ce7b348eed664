#!/usr/bin/python3
"""Run a fixed job with two builds of prm and demand the same bits in every dataset.

same_datasets.py COMMAND OTHER_COMMAND
"""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np

SAMPLERS = ["mix", "uniform", "halton", "gaussian", "bridge", "corner"]
JOBS = [f"--sampler {name} --robot-radius 0.25 --store both --steps" for name in SAMPLERS] + [
    "--connect knn:8 --min-spacing 0.7 --closed-tour",
    "--connect radius:4.5 --robot-radius 0.4 --vertical-radius 0.1 --unknown free",
]


def write_map(path, layers):
    """Boxes on a turned grid whose cell sizes are not binary fractions, with six waypoints."""
    rng = np.random.default_rng(layers)
    grid = np.zeros((layers, 90, 130), np.int8)
    for box in range(40):
        x, y, w, h = rng.integers([10, 10, 1, 1], [110, 70, 10, 10])
        grid[: rng.integers(1, layers + 1), y : y + h, x : x + w] = 1 if box % 8 else -1
    resolution, origin, yaw = np.array([0.3, 0.27, 0.41]), np.array([-3.7, 11.1, 0.9]), 0.61
    cells = np.array([[2, 2, 0], [127, 87, 0], [2, 87, 0], [127, 2, 0], [64, 3, 0], [60, 86, 0]])
    turn = np.array([[np.cos(yaw), np.sin(yaw), 0], [-np.sin(yaw), np.cos(yaw), 0], [0, 0, 1]])
    with h5py.File(path, "w") as file:
        file["occupancy"] = grid
        file["occupancy"].attrs.update(resolution=resolution, origin=origin, yaw=yaw)
        file["waypoints"] = (cells + 0.3) * resolution @ turn + origin


def datasets(command, map_file, job):
    output = map_file.with_name("roadmap.h5")
    options = ["--nodes", "300", "--seed", "5", "--backend", "cpu", "--quiet", *job.split()]
    subprocess.run(
        [*shlex.split(command), "build", map_file, "-o", output, *options],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    found = {}

    def collect(name, item):
        if isinstance(item, h5py.Dataset):
            value = np.asarray(item[()])
            content = value.tolist() if value.dtype == object else value.tobytes()
            found[name] = (value.shape, content)

    with h5py.File(output) as file:
        file.visititems(collect)
    output.unlink()
    assert {"nodes", "graph/data", "routes/points"} <= found.keys(), sorted(found)
    return found


def main():
    first, second = sys.argv[1:]
    compared = 0
    with tempfile.TemporaryDirectory() as folder:
        for layers in (1, 7):
            map_file = Path(folder, "map.h5")
            write_map(map_file, layers)
            for job in JOBS:
                ours, theirs = datasets(first, map_file, job), datasets(second, map_file, job)
                differing = [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
                if differing:
                    sys.exit(f"{layers} layers, {job}: {', '.join(differing)} differ")
                compared += len(ours)
    print(f"{compared} datasets of {2 * len(JOBS)} roadmaps are the same")


if __name__ == "__main__":
    main()
