"""Waypoints and nodes that lie in a map's own file, and maps whose values look inverted."""

import numpy as np
from scipy.io import savemat
from support import PrmTest, door_map, scattered_map

WP = [[1.0, 2, 0], [4, 3, 0]]


class MapExtras(PrmTest):
    def write_drone_map(self, **more):
        positions = np.argwhere(np.ones((1, 5, 6)))[:, ::-1].astype(float)
        variables = {"Map_Obs": np.ones((6, 5)), "PosMap": positions, "WP": WP}
        savemat(self.path("drone.mat"), variables | more)

    def test_given_nodes_leave_the_maps_waypoints_out_with_a_note(self):
        self.write_drone_map(node=[1.0, 8])
        log = self.prm("build drone.mat -o a.h5 --nodes-from drone.mat").stderr
        self.assertIn("own waypoints (2) are left out", log)
        self.assertEqual(len(self.datasets("a.h5")["nodes"]), 2)

    def test_waypoints_may_come_from_a_map(self):
        self.write_drone_map(node=[1.0, 8])
        self.write_map("map.h5", np.zeros((5, 6)), waypoints=WP)
        savemat(self.path("stops.mat"), {"WP": np.array(WP)[:, :2]})
        for name in ("drone.mat", "map.h5", "stops.mat"):
            self.prm(f"build drone.mat -o a.h5 --nodes-from drone.mat --waypoints {name}")
            self.assertEqual(self.datasets("a.h5")["waypoints/position"].tolist(), WP)
        self.write_map("bare.h5", door_map())
        savemat(self.path("bare.mat"), {"a": door_map()})
        self.refused("build map.h5 -o b.h5 --waypoints bare.h5", 3, "bare.h5", "without waypoints")
        self.refused("build map.h5 -o b.h5 --waypoints bare.mat", 3, "bare.mat", "'WP'")

    def test_the_only_vector_holds_the_nodes_whatever_its_name(self):
        self.write_drone_map(node_PRM=[1.0, 8], WP=WP[0], count=2)
        savemat(self.path("nodes.mat"), {"picked": np.int32([[1], [8]]), "D": np.eye(2)})
        for name in ("drone.mat", "nodes.mat"):
            self.prm(f"build drone.mat -o a.h5 --nodes-from {name}")
            self.assertEqual(self.datasets("a.h5")["cells"].tolist(), [[0, 0, 0], [1, 1, 0]])
        savemat(self.path("two.mat"), {"a": [1.0, 8], "b": [2.0, 3]})
        self.refused("build drone.mat -o b.h5 --nodes-from two.mat", 3, "two.mat", "'node'")

    def test_a_map_that_looks_inverted_gets_a_warning(self):
        walls = scattered_map(1) & scattered_map(2)
        for free, blocked in [(255, 0), (254, 0), (65535, 0), (1, 0), (0, 255), (0, 1)]:
            np.save(self.path("map.npy"), np.where(walls, blocked, free))
            log = self.prm("info map.npy").stderr
            self.assertEqual("--free-value" in log, free != 0)
            self.assertEqual(f"--free-value {free}\n" in log, free != 0)
            self.assertNotIn("warning", self.prm(f"info map.npy --free-value {free}").stderr)
