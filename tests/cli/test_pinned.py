"""Fixed jobs give the bits in pinned.json, on every processor and back end.

After a change that is meant to give other results, `PRM_REPIN=1` writes that file anew.
"""

import hashlib
import json
import os
from pathlib import Path

import h5py
import numpy as np
from support import PrmTest, has_gpu

PINS = Path(__file__).with_name("pinned.json")
PARTS = {
    "nodes": ["nodes", "cells", "waypoints/node", "yaw"],
    "edges": ["D", "N", "steps", "graph/indptr", "graph/indices", "graph/data"],
    "routes": ["routes/length", "routes/points", "routes/offsets", "routes/tour", "routes/heading"],
}
SAMPLERS = ["mix", "uniform", "halton", "gaussian", "bridge", "corner"]
CELLS = "--continuous=false --border open"
JOBS = [f"--sampler {name} --robot-radius 0.25 {CELLS} --store both --steps" for name in SAMPLERS]
JOBS += [
    "--connect knn:8 --min-spacing 0.7 --closed-tour",
    "--connect radius:4.5 --robot-radius 0.4 --vertical-radius 0.1 --unknown free"
    " --continuous=false",
    "--robot-radius 0.4 --vertical-radius 0.1 --store both",
    "--continuous --clearance 0.5 --connect knn:8",
]
FLAT_JOBS = [
    "--preset lanes --robot-radius 0.25",
    "--footprint 0.9x0.5",
    "--footprint [[0.7,0.2],[-0.2,0.3],[0,0],[-0.2,-0.3]] --turning-radius 1.1 --robot-radius 0.05",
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
        file["waypoints"] = ((cells + 0.3) * resolution @ turn + origin).round(6)


def checksum(file, names):
    values = b"".join(file[name][()].tobytes() for name in names if name in file)
    return hashlib.sha256(values).hexdigest()[:16]


class Pinned(PrmTest):
    def checksums(self, backend):
        found = {}
        for layers in (1, 7):
            write_map(self.folder / "map.h5", layers)
            for job in JOBS + (FLAT_JOBS if layers == 1 else []):
                options = f"--nodes 300 --seed 5 --backend {backend} {job}"
                self.end(self.start(f"build map.h5 -o roadmap.h5 {options}", env={}))
                with h5py.File(self.folder / "roadmap.h5") as file:
                    for part, names in PARTS.items():
                        found[f"{layers} layers, {job}: {part}"] = checksum(file, names)
        return found

    def test_the_cpu_gives_the_pinned_results(self):
        found = self.checksums("cpu")
        if os.environ.get("PRM_REPIN"):
            PINS.write_text(json.dumps(found, indent=1) + "\n")
        self.assertEqual(found, json.loads(PINS.read_text()))

    def test_the_gpu_gives_the_pinned_results(self):
        if not has_gpu():
            self.assertNotIn("PRM_REQUIRE_GPU", os.environ)
            self.skipTest("there is no GPU")
        self.assertEqual(self.checksums("cuda"), json.loads(PINS.read_text()))
