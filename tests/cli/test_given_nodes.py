"""--nodes-from: the nodes stay where they are given, and D, N and the edges are theirs."""

import numpy as np
from graph_support import GraphTest, hall, touches
from numpy.testing import assert_array_equal
from scipy.io import loadmat


class GivenNodes(GraphTest):
    def setUp(self):
        super().setUp()
        self.cells = hall()
        points = np.random.default_rng(5).uniform(0, [20, 12], (50, 2))
        points[::4] = np.floor(points[::4]) + 0.5
        points = [*points, (7.9, 3.2), (7.1, 3.9), (7.1, 3.9), (2.5, 2.5), (2.5, 2.5)]
        self.points = np.array([(x, y, 0) for x, y in points if not hall()[int(y), int(x)]])
        np.savetxt(self.path("nodes.csv"), self.points, "%.17g", ",")
        self.distances = np.linalg.norm(self.points - self.points[:, None], axis=2)

    def collisions(self):
        found = np.array([[touches(self.cells, a, b) for b in self.points] for a in self.points])
        np.fill_diagonal(found, False)
        return found

    def changes(self):
        """Yields the built roadmap and two updates of it, each once `cells` is its map."""
        self.cells = hall()
        yield "roadmap.h5"
        self.update("--block 4.5,3.5,5.5,8.5")
        self.cells[3:9, 4:6] = 1
        yield "changed.h5"
        self.update("--free 5.5,3.5,9.5,7.5", "changed.h5", "again.h5")
        self.cells[3:8, 5:10] = 0
        yield "again.h5"

    def test_the_matrices_are_theirs_through_updates_and_exports(self):
        self.build("--nodes-from nodes.csv --verify")
        for name in self.changes():
            stored = self.datasets(name)
            assert_array_equal(stored["nodes"], self.points)
            assert_array_equal(stored["cells"], np.floor(self.points))
            assert_array_equal(stored["D"], self.distances.astype(np.float32))
            assert_array_equal(stored["N"], self.collisions())
        self.prm("export again.h5 -o out.mat")
        mat = loadmat(self.path("out.mat"), squeeze_me=True)
        assert_array_equal(mat["positions"], self.points)
        assert_array_equal(mat["edge_lengths"], stored["D"][tuple(mat["edges"].T - 1)])

    def test_neighbours_go_by_the_true_distances(self):
        count = len(self.points)
        others = self.distances + np.diag(np.full(count, np.inf))
        ranks = others.argsort(axis=1, kind="stable").argsort(axis=1)
        rules = {"knn:3": ranks < 3, "radius:4.3": others <= 4.3, "all": others < np.inf}
        for rule, tried in rules.items():
            self.build(f"--nodes-from nodes.csv --connect {rule} --store graph")
            for name in self.changes():
                pairs = np.argwhere((tried | tried.T) & ~self.collisions()).tolist()
                lengths = {(a, b): np.float32(self.distances[a, b]) for a, b in pairs}
                self.assertEqual(self.entries(name), lengths, (rule, name))

    def test_a_node_needs_only_its_own_place_to_be_free(self):
        self.write("near.csv", "7.25,6\n7.25,1\n7.35,1\n7.35,11\n")
        self.build("--nodes-from near.csv --robot-radius 0.7 --continuous")
        assert_array_equal(self.datasets("roadmap.h5")["N"][:3, 3], [0, 1, 1])
        self.write("near.csv", "7.35,6\n")
        build = "build hall.h5 -o out.h5 --nodes-from near.csv --robot-radius 0.7 --continuous"
        self.refused(build, 3, "line 1", "margin")

    def test_centres_in_decimal_digits_give_the_bits_of_sampled_nodes(self):
        self.write_map("hall.h5", hall(), resolution=0.05, origin=[-7.14, 3.3, 0])
        self.build("--nodes 60 --store both", "sampled.h5")
        np.savetxt(self.path("nodes.csv"), self.datasets("sampled.h5")["nodes"][:, :2], "%.4f", ",")
        self.build("--nodes-from nodes.csv --store both")
        self.assert_same_datasets("sampled.h5", "roadmap.h5")

    def test_a_node_that_an_update_adds_has_all_its_pairs_tested(self):
        self.write("stops.csv", "x,y\n3.05,9.5\n")
        for connect in "all", "knn:60":
            robot = "--robot-radius 0.7 --continuous --store both"
            self.build(f"--nodes 30 --waypoints stops.csv {robot} --connect {connect}")
            self.update("--block 4.2,9.2,4.8,9.8")
            stored = self.datasets("changed.h5")
            added = len(self.datasets("roadmap.h5")["nodes"])
            assert_array_equal(stored["waypoints/node"], [added])
            free = set(np.flatnonzero(stored["N"][added] == 0).tolist()) - {added}
            self.assertEqual({b for a, b in self.entries("changed.h5") if a == added}, free)
            self.assertGreater(len(free), 3)
