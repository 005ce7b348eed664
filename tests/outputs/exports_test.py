"""CSV, GraphML, GeoJSON and PLY, read back and held against the roadmap's own datasets."""

import csv
import json
import unittest

import networkx
import numpy as np
from harness import NAMES, WAYPOINTS, Case, free_pairs, stored_routes, two_rooms
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csgraph, csr_matrix


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def numbers(rows, *columns):
    return np.array([[float(row[column]) for column in columns] for row in rows])


def read_ply(path):
    """The elements of a binary PLY file whose lists all have three items."""
    types = {"double": "<f8", "int": "<i4", "uchar": "u1"}
    header, body = path.read_bytes().split(b"end_header\n", 1)
    lines = [line.split() for line in header.decode("ascii").splitlines()]
    assert lines[:2] == [["ply"], ["format", "binary_little_endian", "1.0"]]
    layout = []
    for keyword, *words in lines[2:]:
        if keyword == "element":
            layout.append((words[0], int(words[1]), []))
        elif keyword == "property" and words[0] == "list":
            layout[-1][2].extend([("count", types[words[1]]), (words[3], types[words[2]], 3)])
        elif keyword == "property":
            layout[-1][2].append((words[1], types[words[0]]))
    elements = {}
    for name, count, fields in layout:
        elements[name] = np.frombuffer(body, np.dtype(fields), count)
        body = body[elements[name].nbytes :]
    assert not body
    return elements


class Csv(Case):
    def test_edges(self):
        for options in [(), ("--connect", "knn:3", "--store", "both")]:
            roadmap = self.build_rooms(*options)
            rows = read_csv(self.export("edges.csv"))
            a, b = free_pairs(roadmap).T
            assert_array_equal(numbers(rows, "from", "to"), np.c_[a, b])
            assert_array_equal(np.float32(numbers(rows, "length")[:, 0]), roadmap["D"][a, b])
            assert_array_equal(numbers(rows, "from_x", "from_y", "from_z"), roadmap["nodes"][a])
            assert_array_equal(numbers(rows, "to_x", "to_y", "to_z"), roadmap["nodes"][b])

    def test_routes_list_every_pair(self):
        roadmap = self.build_rooms()
        rows = read_csv(self.export("routes.csv", "--table", "routes"))
        names = [NAMES[0], "'" + NAMES[1], *NAMES[2:]]
        for (i, j), points in stored_routes(roadmap).items():
            own = [row for row in rows if (int(row["from"]), int(row["to"])) == (i + 1, j + 1)]
            self.assertEqual((own[0]["from_name"], own[0]["to_name"]), (names[i], names[j]))
            if j >= 3:
                self.assertEqual([(row["length"], row["z"]) for row in own], [("", "")])
            else:
                assert_array_equal(numbers(own, "x", "y", "z"), points)
                assert_array_equal(numbers(own, "length"), roadmap["routes/length"][i, j])

    def test_the_tour_is_one_line_through_its_stops(self):
        roadmap = self.build_rooms("--closed-tour")
        rows = read_csv(self.export("tour.csv", "--table", "tour"))
        stops = [row for row in rows if row["waypoint"]]
        order = [*roadmap["routes/tour"], 0]
        assert_array_equal(numbers(stops, "waypoint")[:, 0] - 1, order)
        assert_array_equal(numbers(stops, "x", "y"), np.array(WAYPOINTS)[order])
        steps = np.linalg.norm(np.diff(numbers(rows, "x", "y", "z"), axis=0), axis=1)
        assert_allclose(numbers(rows, "distance")[:, 0], [0, *steps.cumsum()])
        assert_allclose(steps.sum(), roadmap["routes/length"][order[:-1], order[1:]].sum())

    def test_no_tour_without_waypoints(self):
        self.write_map(two_rooms())
        self.build("--nodes", 5)
        result = self.prm("export", "roadmap.h5", "-o", "t.csv", "--table", "tour", status=3)
        self.assertIn("--waypoints", result.stderr)


class GraphMl(Case):
    def test_networkx_reads_it(self):
        roadmap = self.build_rooms()
        graph = networkx.read_graphml(self.export("graph.graphml"), node_type=int)
        self.assertFalse(graph.is_directed())
        places = [[graph.nodes[node][axis] for axis in "xyz"] for node in range(len(graph))]
        assert_array_equal(places, roadmap["nodes"])
        weights = networkx.to_numpy_array(graph, range(len(graph)), dtype=np.float32)
        assert_array_equal(weights, roadmap["D"] * (roadmap["N"] == 0))
        for k, node in enumerate(roadmap["waypoints/node"][:4]):
            self.assertEqual(graph.nodes[node]["waypoint"], k + 1)
            self.assertEqual(graph.nodes[node]["name"], NAMES[k])


class GeoJson(Case):
    def load(self, roadmap, frame="map"):
        """Checks what Nav2's loader needs; returns the nodes, the edges and the stated stretch."""
        result = self.prm("export", "roadmap.h5", "-o", "g.geojson", "--frame", frame, "--json")
        features = json.loads((self.folder / "g.geojson").read_bytes())["features"]
        ids = [feature["properties"]["id"] for feature in features]
        self.assertEqual(ids, list(range(len(ids))))
        self.assertLess(max(ids), 2**16)

        places = roadmap["nodes"][:, :2].tolist()
        nodes = [feature["properties"] for feature in features[: len(places)]]
        self.assertEqual({node["frame"] for node in nodes}, {frame})
        lines = features[len(places) :]
        edges = [(line["properties"]["startid"], line["properties"]["endid"]) for line in lines]
        shapes = [{"type": "Point", "coordinates": place} for place in places]
        shapes += [{"type": "LineString", "coordinates": [places[a], places[b]]} for a, b in edges]
        self.assertTrue([feature["geometry"] for feature in features] == shapes)
        self.assertTrue(sorted(edges) == sorted({(b, a) for a, b in edges}))
        edges = np.array([(a, b) for a, b in edges if a < b])
        return nodes, edges, json.loads(result.stdout)["stretch"]

    def test_a_small_roadmap_is_kept_whole(self):
        roadmap = self.build_rooms()
        nodes, edges, stretch = self.load(roadmap, frame='floor "1"')
        assert_array_equal(edges, free_pairs(roadmap))
        self.assertEqual(stretch, 1)
        named = nodes[roadmap["waypoints/node"][1]]
        self.assertEqual(named["metadata"], {"waypoint": 2, "name": NAMES[1]})

    def test_waypoints_that_share_a_cell_or_have_no_node_are_named(self):
        self.write_map(two_rooms())
        (self.folder / "w.csv").write_text("name,x,y\na,2.1,3.1\nb,2.2,3.2\nc,10.25,1.25\n")
        roadmap = self.build("--nodes", 9, "--waypoints", "w.csv")
        self.assertEqual(
            self.load(roadmap)[0][roadmap["waypoints/node"][1]]["metadata"],
            {"waypoint": 1, "name": "a", "waypoints": [1, 2], "names": ["a", "b"]},
        )
        for name in ("g.geojson", "g.graphml"):
            log = self.prm("export", "roadmap.h5", "-o", name).stderr
            self.assertIn('waypoint 2 "b" lies in the cell of waypoint 1 "a"', log)
            self.assertIn('waypoint 3 "c" is blocked', log)

    def test_what_nav2_would_misplace_gets_a_warning(self):
        for attributes, expected in [
            ({"origin": [-300.1, 200.1, 0]}, []),
            ({"yaw": 0.5}, ["yaw of 0.5"]),
            ({"origin": [500000.0, 5400000.0, 0]}, ["moves these nodes by up to 0.25 m"]),
        ]:
            self.write_map(two_rooms(), **attributes)
            self.build("--nodes", 30)
            log = self.prm("export", "roadmap.h5", "-o", "g.geojson").stderr
            self.assertEqual(log.count("warning"), len(expected), log)
            for words in expected:
                self.assertIn(words, log)

    def test_a_dense_roadmap_is_thinned_by_the_stated_stretch(self):
        self.write_map(two_rooms())
        roadmap = self.build("--nodes", 420, "--sampler", "uniform")
        self.assertGreater(len(free_pairs(roadmap)), 2**15)
        _, edges, stretch = self.load(roadmap)
        self.assertFalse(roadmap["N"][tuple(edges.T)].any())

        def ways(pairs):
            graph = csr_matrix((roadmap["D"][tuple(pairs.T)], pairs.T), roadmap["D"].shape)
            return csgraph.shortest_path(graph, directed=False)

        full, thinned = ways(free_pairs(roadmap)), ways(edges)
        assert_array_equal(np.isinf(thinned), np.isinf(full))
        joined = np.isfinite(full) & (full > 0)
        self.assertAlmostEqual((thinned[joined] / full[joined]).max(), stretch, 6)
        self.assertLessEqual(stretch, 1.05)

    def test_the_most_nodes_get_a_tree_and_one_more_is_refused(self):
        options = ("--nodes", 10**5, "--sampler", "uniform", "--connect", "radius:0.5")
        self.write_map(np.zeros((2, 10923), np.int8))
        roadmap = self.build(*options)
        _, edges, _ = self.load(roadmap)
        tree = csr_matrix((np.ones(len(edges)), edges.T), (21846, 21846))
        self.assertEqual(csgraph.connected_components(tree)[0], 1)

        self.write_map(np.zeros((7, 3121), np.int8))
        self.build(*options)
        result = self.prm("export", "roadmap.h5", "-o", "more.geojson", status=5)
        self.assertIn("21847 nodes", result.stderr)


class Ply(Case):
    def test_edges_and_routes(self):
        roadmap = self.build_rooms()
        ply = read_ply(self.export("scene.ply"))
        points = np.stack([ply["vertex"][axis] for axis in "xyz"], axis=1)
        # trimesh takes each property of an edge for a vertex.
        self.assertEqual(ply["edge"].dtype.names, ("vertex1", "vertex2"))
        lines = points[np.c_[ply["edge"]["vertex1"], ply["edge"]["vertex2"]]]
        expected = [*roadmap["nodes"][free_pairs(roadmap)]]
        for route in stored_routes(roadmap).values():
            expected += [route[k : k + 2] for k in range(len(route) - 1)]
        assert_array_equal(lines, expected)

    def test_the_boxes_are_the_obstacles(self):
        cells = np.random.default_rng(0).choice([0, 1, 1, 1, -1], (4, 9, 70)).astype(np.int8)
        side = np.array([0.5, 0.25, 2])
        self.write_map(cells, resolution=side)
        self.build("--nodes", 3)
        ply = read_ply(self.export("scene.ply"))
        assert_array_equal(ply["face"]["count"], 3)
        points = np.stack([ply["vertex"][axis] for axis in "xyz"], axis=1)
        triangles = points[ply["face"]["vertex_indices"]] / side

        covered = np.zeros_like(cells)
        for corners in triangles.reshape(-1, 36, 3).astype(int):
            (x0, y0, z0), (x1, y1, z1) = corners.min(axis=0), corners.max(axis=0)
            covered[z0:z1, y0:y1, x0:x1] += 1
        assert_array_equal(covered, cells == 1)
        # This is the volume only if every box is closed and faces outwards.
        assert_allclose(np.linalg.det(triangles).sum() / 6, covered.sum())


if __name__ == "__main__":
    unittest.main()
