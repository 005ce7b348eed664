"""Maps and roadmaps that release 0.1.0 wrote still open, verify, plan and export."""

import csv
import json
import shutil
import unittest

import h5py
import networkx
import numpy as np
from harness import RELEASED, Case, datasets, free_pairs
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat

# The map of each roadmap, the robot's half-sizes, and the values of the cells that stop it.
ROADMAPS = {
    "matrices.h5": ("rooms.h5", (0.3, 0.3, 0.3), (1, -1)),
    "shortest.h5": ("rooms.h5", None, (1, -1)),
    "given.h5": ("rooms.h5", None, (1, -1)),
    "graph.h5": ("tower.h5", (0.4, 0.4, 0.2), (1,)),
    "api.h5": ("tower.h5", None, (1, -1)),
}


class Released(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(RELEASED, self.folder, dirs_exist_ok=True)

    def assert_clear(self, points, map_file, robot, stopping):
        """Close samples of the polyline lie in the map, and keep the robot off every obstacle."""
        with h5py.File(self.folder / map_file) as file:
            grid = file["occupancy"]
            cells = grid[...].reshape(-1, *grid.shape[-2:]).T
            side, origin, yaw = (grid.attrs[key] for key in ("resolution", "origin", "yaw"))
        turn = [[np.cos(yaw), -np.sin(yaw), 0], [np.sin(yaw), np.cos(yaw), 0], [0, 0, 1]]
        local = (points - origin) @ turn
        samples = np.linspace(local[:-1], local[1:], 241).reshape(-1, 1, 3)
        self.assertTrue(((samples >= 0) & (samples <= cells.shape * side)).all())
        centres = (np.argwhere(np.isin(cells, stopping)) + 0.5) * side
        gaps = np.maximum(abs(samples - centres) - side / 2, 0) / (robot or 1e-9)
        self.assertGreaterEqual(np.linalg.norm(gaps, axis=2).min(), 1 - 1e-6)

    def test_roadmaps_open_and_verify(self):
        for name in ROADMAPS:
            with self.subTest(name):
                facts = json.loads(self.prm("info", name, "--json").stdout)
                self.assertEqual(facts["edges"], len(free_pairs(datasets(RELEASED / name))))
                self.prm("verify", name)

    def test_maps_give_the_cells_that_their_roadmaps_hold(self):
        for name, source in {"shortest.h5": "rooms.h5", "graph.h5": "tower.h5"}.items():
            built = self.build("--nodes", 5, source=source)
            for path, values in datasets(RELEASED / name).items():
                if path.startswith(("map/", "waypoints/position")) and "source" not in path:
                    assert_array_equal(built[path], values, path)

    def test_routes_keep_their_status_and_are_valid_and_not_much_longer(self):
        with open(RELEASED / "routes.csv", newline="") as file:
            rows = list(csv.reader(file))
        for name, world in ROADMAPS.items():
            with self.subTest(name):
                own = [row[1:] for row in rows if row[0] == name]
                ends = np.array([row[:6] for row in own], float)
                np.savetxt(self.folder / "queries.csv", ends, "%.3f", ",")
                lines = self.prm("plan", name, "--queries", "queries.csv", "--json").stdout
                answers = [json.loads(line) for line in lines.splitlines()]
                self.assertEqual([answer["status"] for answer in answers], [row[6] for row in own])
                ratios = []
                for answer, pair, row in zip(answers, ends, own, strict=True):
                    if answer["status"] != "ok":
                        continue
                    points = np.array(answer["points"])
                    assert_allclose(points[[0, -1]].ravel(), pair)
                    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
                    assert_allclose(steps.sum(), answer["length"], 1e-6)
                    self.assert_clear(points, *world)
                    ratios.append(answer["length"] / float(row[7]))
                self.assertLess(max(ratios), 1.15)
                self.assertLess(np.mean(ratios), 1.03)

    def test_exports_hold_the_nodes_and_edges(self):
        for name, (map_file, *_) in ROADMAPS.items():
            with self.subTest(name):
                roadmap = datasets(RELEASED / name)
                edges = free_pairs(roadmap)
                flat = map_file == "rooms.h5"
                for ending in ("mat", "csv", "graphml", "ply", *["geojson"] * flat):
                    result = self.prm("export", name, "-o", f"out.{ending}", "--json")
                    self.assertEqual(json.loads(result.stdout)["edges"], len(edges))
                variables = loadmat(self.folder / "out.mat")
                assert_array_equal(variables["positions"], roadmap["nodes"])
                assert_array_equal(variables["edges"] - 1, edges)
                table = np.loadtxt(self.folder / "out.csv", delimiter=",", skiprows=1)
                assert_array_equal(table[:, :2], edges)
                graph = networkx.read_graphml(self.folder / "out.graphml", node_type=int)
                assert_array_equal(sorted(graph.edges), edges)

    def test_the_matlab_export_keeps_its_variables(self):
        self.prm("export", "given.h5", "-o", "out.mat")
        now = loadmat(self.folder / "out.mat")
        for name, values in loadmat(RELEASED / "export.mat").items():
            assert_array_equal(now[name], values, name)


if __name__ == "__main__":
    unittest.main()
