"""No output replaces what a roadmap was made from, and each replaces an earlier output."""

import shutil
import unittest

import numpy as np
from harness import Case, two_rooms
from PIL import Image
from scipy.io import savemat

PLAN = ("plan", "roadmap.h5", "--from", "2.1,3.1", "--to", "3.25,12.25")


class Sources(Case):
    def assert_kept(self, name, *command):
        before = (self.folder / name).read_bytes()
        self.assertIn(name, self.prm(*command, name, status=2).stderr)
        self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_matlab_map_however_it_was_read(self):
        cells = two_rooms() == 1
        for variables, options in [
            ({"a": cells * 0.8 + 0.1}, ("--threshold", 0.65)),
            ({"a": cells, "b": np.eye(3)}, ("--dataset", "a", "--resolution", 2)),
            ({"s": {"a": cells, "b": np.eye(3)}}, ("--dataset", "s.a")),
            ({"a": cells}, ("--axes", "xy")),
            ({"a": cells + 7}, ("--free-value", 7)),
            ({"Map_Obs": ~cells}, ("--axes", "yx", "--resolution", 1)),
        ]:
            with self.subTest(options):
                savemat(self.folder / "site.mat", variables)
                self.build("--nodes", 9, *options, source="site.mat")
                shutil.copy(self.folder / "site.mat", self.folder / "moved.MAT")
                for name in ("site.mat", "moved.MAT"):
                    self.assert_kept(name, "export", "roadmap.h5", "-o")

    def test_the_image_and_the_yaml_of_a_ros_map(self):
        Image.fromarray(np.uint8(two_rooms() == 1) * 255).save(self.folder / "depot.png")
        (self.folder / "depot.yml").write_text(
            "image: depot.png\nresolution: 0.5\norigin: [0, 0, 0]\nnegate: 1\n"
            "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
        )
        self.build("--nodes", 9, source="depot.yml")
        self.assert_kept("depot.png", "render", "roadmap.h5", "-o")
        self.assert_kept("depot.png", *PLAN, "--plot")
        self.assert_kept("depot.yml", *PLAN, "-o")

    def test_tables_of_waypoints_and_nodes(self):
        self.build_rooms()
        self.assert_kept("waypoints.csv", "export", "roadmap.h5", "-o")
        self.assert_kept("waypoints.csv", *PLAN, "-o")
        shutil.copy(self.folder / "waypoints.csv", self.folder / "stops.html")
        self.assert_kept("stops.html", *PLAN, "--plot")
        self.assert_kept("stops.html", "render", "roadmap.h5", "-o")
        (self.folder / "nodes.csv").write_text("1.1,1.2\n3.3,4.4\n")
        savemat(self.folder / "nodes.mat", {"node": [1.0, 5.0]})
        for name in ("nodes.csv", "nodes.mat"):
            self.build("--nodes-from", name)
            self.assert_kept(name, "export", "roadmap.h5", "-o")

    def test_a_table_whose_waypoints_were_all_moved(self):
        self.write_map(two_rooms())
        (self.folder / "stops.csv").write_text("x,y\n10.1,1.2\n10.4,12.3\n")
        moved = self.build("--nodes", 9, "--waypoints", "stops.csv", "--snap", 1)
        self.assertEqual(moved["waypoints/position"][:, 0].tolist(), [9.75, 10.75])
        self.assert_kept("stops.csv", "export", "roadmap.h5", "-o")

    def test_earlier_outputs_and_other_files_are_replaced(self):
        self.build_rooms()
        for table in ("tour", "routes", "edges", "tour"):
            self.export("out.csv", "--table", table)
        for _ in range(2):
            self.prm(*PLAN, "-o", "out.csv", "--plot", "out.png")
            for ending in ("mat", "ply", "graphml", "geojson"):
                self.export(f"out.{ending}")
        savemat(self.folder / "other.mat", {"a": np.eye(5)})
        (self.folder / "other.csv").write_text("x,y\n1,1\n")
        (self.folder / "empty.mat").touch()
        for name in ("other.mat", "other.csv", "empty.mat"):
            self.assertGreater(self.export(name).stat().st_size, 1000)


if __name__ == "__main__":
    unittest.main()
