"""The data in a scene's page. browser_test.py looks at what a browser makes of it."""

import json
import re
import unittest

import numpy as np
from harness import Case, datasets, free_pairs, two_rooms
from numpy.testing import assert_allclose, assert_array_equal


def times_covered(boxes, shape):
    cells = np.zeros(shape, int)
    for x, y, z, nx, ny, nz in np.reshape(boxes, (-1, 6)):
        cells[z : z + nz, y : y + ny, x : x + nx] += 1
    return cells


class Scenes(Case):
    def scene(self, *command):
        self.log = self.prm(*command, "scene.html").stderr
        self.page = (self.folder / "scene.html").read_text(encoding="utf-8")
        return json.loads(re.search('type="application/json">(.*?)</script>', self.page)[1])

    def test_the_boxes_are_the_cells(self):
        cells = np.random.default_rng(1).choice(np.int8([0, 1, 1, 1, 1, -1]), (4, 9, 150))
        cells[1:3, 2:7, 30:140] = 1
        self.write_map(cells)
        scene = self.scene("render", "map.h5", "--layer", 1, "-o")
        assert_array_equal(times_covered(scene["obstacles"], cells.shape), cells == 1)
        assert_array_equal(times_covered(scene["unknown"], cells.shape), cells == -1)
        self.assertEqual((scene["notes"], scene["layersShown"]), ([], 2))
        self.assertIn("Permission is hereby granted", self.page)
        self.prm("render", "map.h5", "-o", "scene.html", "--size", 300, status=2)

    def test_a_cluttered_map_is_coarsened_and_loses_no_obstacle(self):
        cells = np.random.default_rng(1).random((5, 701, 703)) < 0.1
        cells[:, 300:400] = False
        self.write_map(cells)
        scene = self.scene("render", "map.h5", "-o")
        covered = times_covered(scene["obstacles"], cells.shape) > 0
        self.assertTrue(covered[cells].all())
        self.assertFalse(covered[:, 304:396].any())
        self.assertIn("obstacles in blocks of", scene["notes"][0])
        self.assertIn(scene["notes"][0], self.log)
        self.assertLess(len(self.page), 4e6)

    def test_an_updated_roadmap_shows_only_its_usable_nodes_and_edges(self):
        self.write_map(two_rooms())
        for options in [("--nodes", 80), ("--preset", "lanes", "--min-spacing", 1)]:
            self.build(*options)
            self.prm("update", "roadmap.h5", "-o", "new.h5", "--block", "0,0,8,8")
            new = datasets(self.folder / "new.h5")
            shown = self.scene("render", "new.h5", "-o")["roadmap"]
            usable = np.flatnonzero(new["disabled"] == 0)
            self.assertLess(len(usable), shown["nodeCount"])
            assert_array_equal(shown["nodes"], new["cells"][usable].ravel() + 0.5)
            edges = {*map(tuple, usable[shown["edges"]].reshape(-1, 2))}
            self.assertTrue(edges and edges <= {*map(tuple, free_pairs(new))})

    def test_the_clearance_along_a_route(self):
        cells = np.zeros((30, 40), np.int8)
        cells[10, 25] = 1
        self.write_map(cells)
        self.build("--nodes", 10, "--border", "open")
        trip = ("plan", "roadmap.h5", "--from", "0.25,3.25", "--to", "19.25,3.25", "--plot")
        (route,) = self.scene(*trip)["roadmap"]["routes"]
        ends = np.linspace(0.25, 19.25, len(route["clearance"]) + 1)
        along = np.maximum(0, np.maximum(12.5 - ends[1:], ends[:-1] - 13))
        assert_allclose(route["clearance"], np.hypot(along, 1.75), atol=1e-3)

    def test_a_flight_has_its_ground_its_home_and_the_unknown_space_near_it(self):
        cells = np.zeros((20, 30, 40), np.int8)
        cells[:2] = cells[:6, :, 20:] = 1
        cells[:, 8, 10] = cells[:, 28, 10] = -1
        self.write_map(cells, origin=[0, 0, 0])
        (self.folder / "stops.csv").write_text("2,2.25,1\n18,2.25,6\n")
        self.build("--nodes", 10, "--waypoints", "stops.csv", "--above-ground", "1,5")
        scene = self.scene("render", "roadmap.h5", "-o")
        flight = scene["roadmap"]["tour"]
        self.assertEqual((flight["home"], scene["aboveGround"]), ([4, 4.5, 2], [1, 5]))
        self.assertEqual(flight["points"][:3], flight["points"][-3:])
        self.assertEqual(flight["ground"][::400], [1, 3, 1])
        self.assertEqual(scene["unknownNearby"], [])

        self.build("--nodes", 10, "--waypoints", "stops.csv", "--robot-radius", 0.5)
        trip = ("plan", "roadmap.h5", "--from", "2,2.25,6", "--to", "18,2.25,6", "--plot")
        near = times_covered(self.scene(*trip)["unknownNearby"], cells.shape)
        self.assertEqual({*map(tuple, np.argwhere(near)[:, 1:])}, {(8, 10)})

    def test_the_tour_and_the_routes_between_waypoints(self):
        lengths = self.build_rooms()["routes/length"]
        shown = self.scene("render", "roadmap.h5", "-o")["roadmap"]
        assert_allclose(shown["tour"]["length"], lengths[0, 2] + lengths[2, 1])
        assert_allclose(
            [route["length"] for route in shown["routes"]], lengths[[0, 0, 1], [1, 2, 2]]
        )
        self.assertEqual(shown["routeCount"], 10)


if __name__ == "__main__":
    unittest.main()
