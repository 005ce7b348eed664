"""Building, files and updates give the command line's bits."""

import json
import pickle
from html.parser import HTMLParser

import numpy as np
import prm
from package_support import DATA, OFFICE, PackageTest, support
from scipy.sparse import csgraph


class Building(PackageTest):
    def test_the_file_is_the_commands(self):
        square = [[[10, 11], [12, 11], [12, 12], [10, 12], [10, 11]]]
        self.write("zone, one.geojson", json.dumps({"type": "Polygon", "coordinates": square}))
        for source, flags, keywords in (
            (OFFICE, "--robot-radius 0.1 --steps", {"robot_radius": 0.1, "steps": True}),
            (OFFICE, "--keep-out 'zone, one.geojson'", {"keep_out": ["zone, one.geojson"]}),
            (DATA / "town.mat", "--connect knn:8 --seed 7", {"connect": "knn:8", "seed": 7}),
            (
                OFFICE,
                "--origin 0,0,-0.05 --closed-tour",
                {"origin": (0, 0, -0.05), "closed_tour": 1},
            ),
        ):
            self.prm(f"build {source} -o theirs.h5 --nodes 100 {flags}")
            prm.build(source, nodes=np.int64(100), sampler=None, **keywords).save("ours.h5")
            self.assert_same_file("ours.h5", "theirs.h5")

    def test_the_arrays_are_the_files(self):
        stops = DATA / "office_waypoints.csv"
        self.prm(f"build {OFFICE} -o file.h5 --nodes 600 --store both --steps --waypoints {stops}")
        file, roadmap = self.datasets("file.h5"), prm.load("file.h5")
        for name in ("nodes", "cells", "D", "N", "steps"):
            np.testing.assert_array_equal(getattr(roadmap, name), file[name], strict=True)
            self.assertFalse(getattr(roadmap, name).flags.writeable)
        for name in ("indptr", "indices", "data"):
            np.testing.assert_array_equal(getattr(roadmap.graph, name), file[f"graph/{name}"])
        np.testing.assert_equal(roadmap.rows(590, 900), (file["D"][590:], file["N"][590:]))

        waypoints, (first, last) = roadmap.waypoints, file["routes/offsets"][:2]
        np.testing.assert_array_equal(waypoints.lengths, file["routes/length"])
        np.testing.assert_array_equal(waypoints.nodes, file["waypoints/node"])
        back = pickle.loads(pickle.dumps(waypoints)).route("boardroom", 0)
        np.testing.assert_array_equal(back[::-1], file["routes/points"][first:last])
        self.assertEqual(waypoints.order.tolist(), self.json("info file.h5")["tour"]["order"])

    def test_matrices_give_a_graph_too(self):
        derived, stored = (prm.build(OFFICE, nodes=1100, store=s) for s in ("matrices", "graph"))
        self.assertEqual((derived.graph != stored.graph).nnz, 0)
        for roadmap in (derived, stored):
            self.assertEqual(roadmap.graph.nnz, 2 * roadmap.edge_count)
            self.assertEqual(
                csgraph.connected_components(roadmap.graph)[0], roadmap.component_count
            )
            self.assertEqual(csgraph.dijkstra(roadmap.graph, indices=0)[0], 0)
        self.assertRaisesRegex(ValueError, "store='both'", lambda: stored.D)

    def test_given_nodes_are_the_only_rows(self):
        cells = np.zeros((10, 10), bool)
        cells[0, 1] = True
        site = prm.Map(cells, 0.3, waypoints=[(2.1, 2.1)])
        nodes = [(0, 0), (0.9, 0), (0.9, 1.2)]
        self.write("nodes.csv", "0,0\n0.9,0\n0.9,1.2\n")
        for given in (nodes, "nodes.csv"):
            roadmap = prm.build(site, nodes_from=given, verify=True)
            np.testing.assert_allclose(roadmap.D[0], [0, 0.9, 1.5], rtol=1e-6)
            self.assertEqual(roadmap.N[0].tolist(), [0, 1, 0])
        self.assertEqual(
            repr(roadmap), "<prm.Roadmap: 3 nodes and 2 edges on 10 x 10 cells of 0.3 m>"
        )
        self.assertEqual(len(prm.build(site, nodes_from=nodes, waypoints=site.waypoints).nodes), 4)
        with self.assertRaisesRegex(prm.InputError, r"nodes_from\[1\]"):
            prm.build(site, nodes_from=[(0, 0), (0.3, 0)])

    def test_a_given_graph_has_ids_directions_and_costs_also_when_pickled(self):
        header = "from,to,from_x,from_y,to_x,to_y,one_way,speed_limit"
        self.write("edges.csv", f"{header}\n8,3,1.25,2,5.25,2,1,50\n3,9,,,5.25,2\n")
        built = prm.build(np.zeros((10, 10)), graph="edges.csv")
        for roadmap in built, pickle.loads(pickle.dumps(built)):
            self.assertEqual(roadmap.node_ids.tolist(), [3, 8, 9])
            self.assertEqual(roadmap.nodes[:, 0].tolist(), [5.25, 1.25, 5.25])
            self.assertEqual(roadmap.graph.data.tolist(), [0, 4, 0])
            self.assertEqual(roadmap.costs.toarray().tolist(), [[0, 0, 0], [8, 0, 0], [0, 0, 0]])
        twins = prm.build(np.zeros((10, 10)), nodes_from=built.nodes)
        self.assertEqual((twins.graph.nnz, twins.D[1].tolist()), (6, [4, 0, 4]))

    def test_exports_and_pictures_are_the_commands(self):
        roadmap = prm.build(OFFICE, nodes=200, preset="shortest")
        roadmap.save("file.h5")
        roadmap.export("ours.csv", table="tour")
        roadmap.export("ours.geojson", frame="floor")
        roadmap.render("ours.png", size=200)
        roadmap.render("ours_route.png", roadmap.plan((3, 12), (37, 2.5)))
        self.prm("export file.h5 -o theirs.csv --table tour")
        self.prm("export file.h5 -o theirs.geojson --frame floor")
        self.prm("render file.h5 -o theirs.png --size 200")
        self.prm("plan file.h5 --from 3,12 --to 37,2.5 --plot theirs_route.png")
        for ending in (".csv", ".geojson", ".png", "_route.png"):
            self.assert_same_file(f"ours{ending}", f"theirs{ending}")
        roadmap.render("points.png", roadmap.plan((3, 12), (37, 2.5)).points)
        self.assert_same_file("points.png", "theirs_route.png")

    def test_a_notebook_gets_the_commands_scene_in_a_frame(self):
        site = prm.Map(support.door_map(), waypoints={'"></iframe><b>&amp; é': (0, 0)})
        roadmap = prm.build(site, nodes=20)
        for shown, file in ((site, "map.h5"), (roadmap, "roadmap.h5")):
            shown.save(file)
            self.prm(f"render {file} -o theirs.html")
            tags = []
            parser = HTMLParser()
            parser.handle_starttag = lambda tag, pairs, tags=tags: tags.append((tag, dict(pairs)))
            parser.feed(shown._repr_html_())
            ((tag, frame),) = tags
            self.assertEqual((tag, frame["sandbox"]), ("iframe", "allow-scripts"))
            self.assertEqual(frame["srcdoc"], self.path("theirs.html").read_text(encoding="utf-8"))

    def test_no_output_replaces_the_map(self):
        self.write_map("site.h5", support.door_map())
        before, roadmap = self.files(), prm.build("site.h5", nodes=20)
        self.assertRaisesRegex(ValueError, "is a source", roadmap.save, "site.h5")
        self.assertEqual(self.files(), before)


class Updating(PackageTest):
    def test_a_shaped_route_that_cuts_across_whole_cells_is_free(self):
        cells = np.zeros((20, 20), np.int8)
        cells[10, 10] = 1
        roadmap = prm.build(cells, robot_radius=0.1, continuous=False, nodes=1)
        route = roadmap.plan((8, 9), (11, 8), clearance=0.1)
        self.assertEqual(len(route.points), 2)
        self.assertTrue(roadmap.is_free(route))

    def test_routes_with_a_clearance_are_those_of_the_saved_file(self):
        cells = np.zeros((8, 30, 30), np.int8)
        for x, y, z in np.random.default_rng(0).integers(0, [26, 26, 6], (25, 3)):
            cells[z : z + 3, y : y + 4, x : x + 4] = 1
        built = prm.build(cells, robot_radius=0.3, nodes=20, sampler="uniform")
        updated = built.update(block=[(10, 10, 2, 16, 16, 4)])
        own, loaded = (
            roadmap.plan_many(built.nodes[:10], built.nodes[10:], clearance=2).lengths
            for roadmap in (updated, pickle.loads(pickle.dumps(updated)))
        )
        np.testing.assert_array_equal(own, loaded)

    def setUp(self):
        super().setUp()
        self.cells = support.door_map()
        self.roadmap = prm.build(self.cells, nodes=80, waypoints=[(10, 10), (90, 10)])

    def test_boxes_do_what_the_command_does(self):
        self.roadmap.save("before.h5")
        self.prm("update before.h5 -o theirs.h5 --free 49.6,0,50.4,9 --block 20,20,-1,40,60,1")
        changed = self.roadmap.update(
            block=[((20, 20, -1), (40, 60, 1))], free=[(49.6, 0, 50.4, 9)]
        )
        changed.save("ours.h5")
        self.assert_same_file("ours.h5", "theirs.h5")

        changes, was, now = changed.changes, self.roadmap.N, changed.N
        self.assertTrue(changed.disabled.any() and not self.roadmap.disabled.any())
        np.testing.assert_array_equal(changes.closed_nodes, np.flatnonzero(changed.disabled))
        np.testing.assert_array_equal(changes.closed_edges, np.argwhere(np.triu(now > was)))
        np.testing.assert_array_equal(changes.opened_edges, np.argwhere(np.triu(now < was)))
        copy = pickle.loads(pickle.dumps(changed))
        np.testing.assert_equal((copy.N, vars(copy.changes)), (now, vars(changes)))

    def test_a_patch_or_a_map_shuts_the_door(self):
        route = self.roadmap.plan((10, 10), (90, 10))
        self.cells[50, 50] = 1
        self.write_map("shut.h5", self.cells)
        for change in (
            {"patches": [([[0, 1, 0]], (49, 50))]},
            {"map": self.cells},
            {"map": prm.Map(self.cells)},
            {"map": "shut.h5"},
        ):
            with self.assertWarns(prm.PrmWarning):
                changed = self.roadmap.update(**change)
            np.testing.assert_array_equal(changed.map.cells, self.cells)
            self.assertEqual(changed.changes.cut_off_waypoints.tolist(), [1])
            self.assertEqual(changed.plan((10, 10), (90, 10)).status, "disconnected")
            self.assertFalse(changed.is_free(route))
        self.assertTrue(self.roadmap.is_free(route))
