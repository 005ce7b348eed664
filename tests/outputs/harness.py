"""Runs `prm` in a scratch folder for the tests that read its outputs back."""

import csv
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import h5py
import numpy as np

RELEASED = Path(__file__).parent / "fixtures/0.1.0"
NAMES = ["dock", '=SUM(A1), "x" <&>', "K\u00fcche \u6771", "sealed", "in the wall"]
WAYPOINTS = [(2.1, 3.1), (17.25, 2.75), (3.25, 12.25), (19.25, 14.25), (10.25, 1.25)]


def two_rooms():
    """40 x 30 cells, indexed [y, x]: a wall with a door, and a sealed corner."""
    cells = np.zeros((30, 40), np.int8)
    cells[:, 20] = 1
    cells[12:16, 20] = 0
    cells[25, 34:] = cells[25:, 34] = 1
    cells[20:23, 10:14] = -1
    return cells


def datasets(path):
    """Every dataset of an HDF5 file, by its path without the first slash."""
    with h5py.File(path) as file:
        names = []
        file.visit(names.append)
        return {name: file[name][...] for name in names if isinstance(file[name], h5py.Dataset)}


def free_pairs(roadmap):
    """The edges of a roadmap's datasets, in row order, each with the lower node first."""
    if "graph/indptr" not in roadmap:
        return np.argwhere(np.triu(roadmap["N"] == 0, 1))
    counts = np.diff(roadmap["graph/indptr"])
    pairs = np.c_[np.repeat(np.arange(len(counts)), counts), roadmap["graph/indices"]]
    return pairs[pairs[:, 0] < pairs[:, 1]]


def stored_routes(roadmap):
    """The points of the route between each two waypoints i < j."""
    pairs = zip(*np.triu_indices(len(roadmap["waypoints/node"]), 1), strict=True)
    routes = np.split(roadmap["routes/points"], roadmap["routes/offsets"][1:-1])
    return dict(zip(pairs, routes, strict=True))


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def prm(self, *arguments, status=0, program="PRM"):
        command = [*os.environ.get("PRM_EMULATOR", "").split(), os.environ[program]]
        command += map(str, arguments)
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def write_map(self, cells, **attributes):
        with h5py.File(self.folder / "map.h5", "w") as file:
            file["occupancy"] = cells
            file["occupancy"].attrs.update({"resolution": 0.5, "origin": [0.0] * 3, **attributes})

    def build(self, *options, source="map.h5"):
        """Makes roadmap.h5 and returns its datasets."""
        self.prm("build", source, "-o", "roadmap.h5", "--backend", "cpu", *options)
        return datasets(self.folder / "roadmap.h5")

    def build_rooms(self, *options):
        """The same for the two rooms, with waypoints of which the last two cannot be reached."""
        self.write_map(two_rooms())
        with open(self.folder / "waypoints.csv", "w", newline="", encoding="utf-8") as file:
            rows = [(name, *at) for name, at in zip(NAMES, WAYPOINTS, strict=True)]
            csv.writer(file).writerows([("name", "x", "y"), *rows])
        return self.build("--nodes", 40, "--waypoints", "waypoints.csv", *options)

    def export(self, name, *options):
        self.prm("export", "roadmap.h5", "-o", name, *options)
        return self.folder / name
