"""What each release stored still opens whole, and plans by the rules that it was built with."""

import csv
import json
import shutil
import unittest
from dataclasses import dataclass

import h5py
import networkx
import numpy as np
from harness import RELEASED, Case, datasets, free_pairs, stored_routes
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat


@dataclass
class World:
    """What a roadmap's routes must keep clear of, told without the roadmap's own file."""

    map_file: str
    robot: tuple = (1e-9, 1e-9, 1e-9)  # Its half-sizes.
    stopping: tuple = (1, -1)  # The values of the cells that stop it.
    blocked: tuple = ()  # Zones and updates, as boxes in metres from the map's origin.
    freed: tuple = ()
    altitude: tuple = (-np.inf, np.inf)


def column(x0, y0, x1, y1, top=np.inf):
    return (x0, y0, -np.inf), (x1, y1, top)


class Release:
    """The tests that hold for the files of every release."""

    def setUp(self):
        super().setUp()
        self.stored = RELEASED.with_name(self.VERSION)
        shutil.copytree(self.stored, self.folder, dirs_exist_ok=True)

    def json(self, *arguments):
        return json.loads(self.prm(*arguments, "--json").stdout)

    def assert_clear(self, points, world):
        """Close samples of the polyline lie in the map, and keep the robot off every obstacle."""
        with h5py.File(self.folder / world.map_file) as file:
            grid = file["occupancy"]
            cells = grid[...].reshape(-1, *grid.shape[-2:]).T
            side, origin, yaw = (grid.attrs[key] for key in ("resolution", "origin", "yaw"))
        turn = [[np.cos(yaw), -np.sin(yaw), 0], [np.sin(yaw), np.cos(yaw), 0], [0, 0, 1]]
        local = (points - origin) @ turn
        samples = np.linspace(local[:-1], local[1:], 241).reshape(-1, 1, 3)
        self.assertTrue(((samples >= 0) & (samples <= cells.shape * side)).all())
        assert_allclose(points[:, 2], np.clip(points[:, 2], *world.altitude))
        lows = np.argwhere(np.isin(cells, world.stopping)) * side
        for low, high in world.freed:
            lows = lows[~((lows >= low) & (lows < high)).all(axis=1)]
        boxes = np.array([*zip(lows, lows + side, strict=True), *world.blocked])
        gaps = np.maximum(np.maximum(boxes[:, 0] - samples, samples - boxes[:, 1]), 0)
        self.assertGreaterEqual(np.linalg.norm(gaps / world.robot, axis=2).min(), 1 - 1e-6)

    def assert_plans_as_stored(self, roadmap, name):
        """The queries of `name` keep their status, and their routes are valid and about as long."""
        with open(self.stored / "routes.csv", newline="") as file:
            rows = [row[1:] for row in csv.reader(file) if row[0] == name]
        ends = np.array([row[:6] for row in rows], float)
        np.savetxt(self.folder / "queries.csv", ends, "%.3f", ",")
        lines = self.prm("plan", roadmap, "--queries", "queries.csv", "--json").stdout
        answers = [json.loads(line) for line in lines.splitlines()]
        self.assertEqual([answer["status"] for answer in answers], [row[6] for row in rows])
        ratios = []
        for answer, pair, row in zip(answers, ends, rows, strict=True):
            if answer["status"] != "ok":
                continue
            points = np.array(answer["points"])
            assert_allclose(points[[0, -1]].ravel(), pair)
            steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
            assert_allclose(steps.sum(), answer["length"], 1e-6)
            self.assert_clear(points, self.ROADMAPS[name])
            ratios.append(answer["length"] / float(row[7]))
        self.assertLess(max(ratios), 1.15)
        self.assertLess(np.mean(ratios), 1.03)

    def test_roadmaps_open_and_verify(self):
        for name in self.ROADMAPS:
            with self.subTest(name):
                edges = free_pairs(datasets(self.stored / name))
                self.assertEqual(self.json("info", name)["edges"], len(edges))
                self.prm("verify", name)

    def test_maps_give_the_cells_and_waypoints_that_their_roadmaps_hold(self):
        for name, source in self.SOURCES.items():
            built = self.build("--nodes", 5, source=source)
            for path, values in datasets(self.stored / name).items():
                if path.startswith(("map/", "waypoints/position")) and "source" not in path:
                    assert_array_equal(built[path], values, path)

    def test_routes_keep_their_status_and_are_valid_and_about_as_long(self):
        for name in self.ROADMAPS:
            with self.subTest(name):
                self.assert_plans_as_stored(name, name)

    def test_an_update_that_changes_no_cell_loses_nothing(self):
        for name, world in self.ROADMAPS.items():
            with self.subTest(name):
                before = datasets(self.stored / name)
                # The cell of a node with an edge is free already.
                node = before["nodes"][free_pairs(before)[0, 0], : 3 - self.is_flat(before)]
                box = ",".join(map(str, [*(node - 0.01), *(node + 0.01)]))
                self.prm("update", name, "-o", "same.h5", "--free", box)
                after = datasets(self.folder / "same.h5")
                for path in before.keys() - {"routes/points", "routes/offsets", "routes/tour"}:
                    if path == "routes/length":
                        assert_allclose(after[path], before[path], 0.15)
                    else:
                        assert_array_equal(after[path], before[path], path)
                if "routes/points" in before:
                    for points in filter(len, stored_routes(after).values()):
                        self.assert_clear(points, world)
                self.assert_keeps_attributes("same.h5", name)
                self.prm("verify", "same.h5")
                self.assert_plans_as_stored("same.h5", name)

    def is_flat(self, roadmap):
        return int(roadmap["map/extent"][2] == 1)

    def assert_keeps_attributes(self, roadmap, name):
        renewed = {"checksum", "datasets", "format_version", "prm_version", "tour_length"}
        with h5py.File(self.stored / name) as before, h5py.File(self.folder / roadmap) as after:
            self.assertEqual(after.attrs["format_version"], 3)
            for key in before.attrs.keys() - renewed:
                self.assertEqual(after.attrs.get(key), before.attrs[key], key)

    def test_exports_hold_the_nodes_and_edges(self):
        for name in self.ROADMAPS:
            with self.subTest(name):
                roadmap = datasets(self.stored / name)
                edges = free_pairs(roadmap)
                for ending in (
                    "mat",
                    "csv",
                    "graphml",
                    "ply",
                    *["geojson"] * self.is_flat(roadmap),
                ):
                    exported = self.json("export", name, "-o", f"out.{ending}")
                    self.assertEqual(exported["edges"], len(edges))
                variables = loadmat(self.folder / "out.mat")
                assert_array_equal(variables["positions"], roadmap["nodes"])
                assert_array_equal(variables["edges"] - 1, edges)
                table = np.loadtxt(self.folder / "out.csv", delimiter=",", skiprows=1)
                assert_array_equal(table[:, :2], edges)
                graph = networkx.read_graphml(self.folder / "out.graphml", node_type=int)
                assert_array_equal(sorted(graph.edges), edges)


class First(Release, Case):
    VERSION = "0.1.0"
    ROADMAPS = {
        "matrices.h5": World("rooms.h5", (0.3, 0.3, 0.3)),
        "shortest.h5": World("rooms.h5"),
        "given.h5": World("rooms.h5"),
        "graph.h5": World("tower.h5", (0.4, 0.4, 0.2), stopping=(1,)),
        "api.h5": World("tower.h5"),
    }
    SOURCES = {"shortest.h5": "rooms.h5", "graph.h5": "tower.h5"}

    def test_the_matlab_export_keeps_its_variables(self):
        self.prm("export", "given.h5", "-o", "out.mat")
        now = loadmat(self.folder / "out.mat")
        for name, values in loadmat(self.stored / "export.mat").items():
            assert_array_equal(now[name], values, name)


class Second(Release, Case):
    VERSION = "0.2.0"
    BALL = (0.3, 0.3, 0.3)
    WIDE_DOOR = column(4, 5.5, 6, 8)
    ROADMAPS = {
        "true_radius.h5": World("hall.h5", BALL),
        "zones.h5": World("hall.h5", BALL, blocked=[column(6.5, 3.5, 8, 5.5)]),
        "lanes.h5": World("hall.h5", BALL),
        "updated.h5": World(
            "hall.h5",
            BALL,
            blocked=[WIDE_DOOR, column(1, 6.5, 2, 7)],
            freed=[column(10, 6, 11.5, 6.25)],
        ),
        "closed_lanes.h5": World("hall.h5", BALL, blocked=[WIDE_DOOR]),
        "mission.h5": World(
            "site.h5",
            (1.5, 1.5, 1),
            blocked=[column(28, 26, 36, 36, top=12), column(44, 0, 48, 6)],
            altitude=(4, 16),
        ),
    }
    SOURCES = {"true_radius.h5": "hall.h5"}

    def test_the_stored_routes_are_exported_point_for_point(self):
        for name in self.ROADMAPS:
            with self.subTest(name):
                self.prm("export", name, "-o", "out.csv", "--table", "routes")
                with open(self.folder / "out.csv", newline="", encoding="utf-8") as file:
                    rows = [
                        [row[axis] for axis in "xyz"] for row in csv.DictReader(file) if row["x"]
                    ]
                stored = datasets(self.stored / name)["routes/points"]
                assert_array_equal(np.array(rows, float), stored)

    def test_updates_close_and_reopen_the_edges_that_the_release_did(self):
        for name, changed, boxes in (
            ("lanes.h5", "closed_lanes.h5", "--block 4,5.5,6,8"),
            (
                "true_radius.h5",
                "updated.h5",
                "--block 4,5.5,6,8 --block 1,6.5,2,7 --free 10,6,11.5,6.25",
            ),
        ):
            for source, options, goal in ((name, boxes, changed), (changed, "--map hall.h5", name)):
                with self.subTest(f"{source} {options}"):
                    self.prm("update", source, "-o", "new.h5", *options.split())
                    found, expected = datasets(self.folder / "new.h5"), datasets(self.stored / goal)
                    assert_array_equal(free_pairs(found), free_pairs(expected))
                    assert_array_equal(found["waypoints/node"], expected["waypoints/node"])
                    self.prm("verify", "new.h5")
                    self.assert_plans_as_stored("new.h5", goal)

    def test_a_map_keeps_its_place_on_earth_and_its_waypoints(self):
        facts = self.json("info", "site.h5")
        self.assertEqual(facts["anchor"], [47.3977, 8.5456, 488])
        self.prm("convert", "site.h5", "-o", "copy.h5")
        copy = datasets(self.folder / "copy.h5")
        for path, values in datasets(self.stored / "site.h5").items():
            assert_array_equal(copy[path], values, path)

    def test_a_clearance_that_was_built_in_serves_later_plans(self):
        trip = ("plan", "mission.h5", "--from", "14,19,8", "--to", "30,19,8")
        roomy, tight = self.json(*trip), self.json(*trip, "--clearance", 0)
        self.assertGreater(roomy["clearance"], 1.9)
        self.assertGreater(roomy["length"], tight["length"])

    def test_a_mission_keeps_its_home_its_stops_and_its_fence(self):
        self.prm("export", "mission.h5", "-o", "out.plan")
        plan = json.loads((self.folder / "out.plan").read_text())

        def metres(places):
            """East and north of the anchor, by WGS 84's metres per degree there."""
            return (np.array(places)[..., 1::-1] - (8.5456, 47.3977)) * (75496, 111187)

        home = plan["mission"]["plannedHomePosition"]
        assert_allclose([*metres(home), home[2]], [5, 5, 490], atol=0.02)
        stops = [item["params"] for item in plan["mission"]["items"] if item["command"] == 16]
        flown = np.c_[metres([stop[4:] for stop in stops]), [stop[6] + 2 for stop in stops]]
        self.assert_clear(flown, self.ROADMAPS["mission.h5"])
        mast, yard = (np.linalg.norm(flown - at, axis=1) for at in [(42, 22, 11), (9, 34, 7)])
        self.assertLess(max(mast.min(), yard.min()), 0.02)
        self.assertEqual([stops[mast.argmin()][i] for i in (0, 3)], [4, 90])  # Hold and heading.
        fences = [metres(zone["polygon"]) for zone in plan["geoFence"]["polygons"]]
        spans = [[*corners.min(axis=0), *corners.max(axis=0)] for corners in fences]
        self.assertTrue(any(np.allclose(span, [44, 0, 48, 6], atol=0.02) for span in spans), spans)


if __name__ == "__main__":
    unittest.main()
