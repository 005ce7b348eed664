"""--speed-zones: each edge gets the lowest limit that it touches."""

import numpy as np
from graph_support import GraphTest, feature, ring, touches


def rectangle(west, south, east, north, **properties):
    corners = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return feature("Polygon", [corners], **properties)


class SpeedZones(GraphTest):
    def setUp(self):
        super().setUp()
        zones = [rectangle(3, 0, 15, 3, speed_limit=62.5), rectangle(6, 2, 10, 9, speed_limit=20)]
        self.write_features("slow.json", [*zones, rectangle(0, 0, 20, 12, speed_limit=0)])
        self.limits = np.zeros((12, 20))
        self.limits[0:3, 3:15] = 62.5
        self.limits[2:9, 6:10] = 20

    def assert_limits(self, name):
        places = self.datasets(name)["nodes"]
        found = self.entries(name, "speed_limit")
        for (a, b), limit in found.items():
            met = (
                v for v in np.unique(self.limits)[1:] if touches(self.limits == v, *places[[a, b]])
            )
            self.assertEqual(limit, next(met, 0), (places[a], places[b]))
        self.assertEqual(set(found.values()), set(self.limits.flat))

    def test_on_every_kind_of_roadmap_and_on_edges_that_an_update_opens(self):
        points = np.random.default_rng(1).uniform(0, [7.9, 12], (30, 2)) + [[0, 0], [12.1, 0]] * 15
        np.savetxt(self.path("nodes.csv"), points, delimiter=",")
        for options in "--nodes 40", "--nodes 60 --connect knn:8", "--nodes-from nodes.csv":
            self.build(f"{options} --speed-zones slow.json")
            self.assert_limits("roadmap.h5")
            self.update("--free 8.5,4.5,11.5,7.5")
            self.assertGreater(len(self.entries("changed.h5")), len(self.entries()))
            self.assert_limits("changed.h5")
        self.assertIn("N", self.datasets("roadmap.h5"))

    def test_a_mask_has_its_own_cells_and_darker_is_slower(self):
        greys = np.full((6, 10), 255)
        greys[0:2, 1:4], greys[3, 6:9], greys[5] = 191, 127, 0
        self.write("mask.pgm", "P2 10 6 255\n" + " ".join(map(str, greys[::-1].flat)) + "\n")
        self.write(
            "mask.yaml",
            "image: mask.pgm\nmode: scale\nresolution: 2.0\norigin: [1, 0, 0]\nnegate: 0\n"
            "occupied_thresh: 1.0\nfree_thresh: 0.0\n",
        )
        self.limits[6:8, 13:19] = 50
        self.limits[3, 3:6] = 75
        self.build("--nodes 240 --connect knn:3 --speed-zones mask.yaml --speed-zones slow.json")
        self.assert_limits("roadmap.h5")

    def test_the_lower_of_an_edges_own_limit_and_the_zones_holds_and_is_exported(self):
        self.write_features("ring.json", ring())
        self.write_features("slow.json", [rectangle(3, 0, 15, 3, speed_limit=50)])
        self.build("--graph ring.json --speed-zones slow.json")
        edges = self.exported()[1]
        self.assertEqual(edges[101]["metadata"], {"speed_limit": 33.3})
        self.assertEqual(edges[100]["metadata"], {"speed_limit": 50, "penalty": 4})
        # Nav2 throws where it finds a whole number in place of a float.
        self.assertIsInstance(edges[100]["metadata"]["speed_limit"], float)
        self.assertNotIn("metadata", edges[104])

    def test_lanes_export_their_limits(self):
        self.build("--preset lanes --robot-radius 0.5 --speed-zones slow.json")
        edges = self.exported()[1].values()
        limits = {
            (e["startid"], e["endid"]): e.get("metadata", {}).get("speed_limit", 0) for e in edges
        }
        self.assertEqual(limits, self.entries(values="speed_limit"))
        self.assertIn(20, limits.values())

    def test_refusals(self):
        build = "build hall.h5 -o out.h5 --speed-zones"
        self.refused(f"{build} slow.json --store matrices", 2, "--store")
        self.refused(f"{build} hall.h5", 3, "hall.h5", "speed mask")
        for properties in {}, {"speed_limit": 101}, {"speed_limit": "2 m/s"}:
            self.write_features("bad.json", [rectangle(1, 1, 5, 5, **properties)])
            self.refused(f"{build} bad.json", 3, "bad.json", "feature 1", "speed_limit")
