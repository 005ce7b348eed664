"""What a map is read as, and what keeps a user from mistaking or losing it."""

import h5py
import numpy as np
from PIL import Image
from scipy.io import savemat
from support import PrmTest, door_map


class Maps(PrmTest):
    def test_the_drone_layout_is_known_however_its_array_is_named(self):
        x, y = np.meshgrid(np.arange(4.0), np.arange(3.0))
        for group in ("", "site/"):
            with h5py.File(self.path("map.h5"), "w") as file:
                file[group + "Map_Obs"] = (x + y > 0).astype(float)
                file[group + "PosMap"] = np.stack([x.ravel(), y.ravel(), 0 * x.ravel()]) / 2
            for name in (f"{group}Map_Obs", f"/{group}Map_Obs"):
                info = self.json(f"info map.h5 --dataset {name}")
                self.assertEqual((info["blocked"], info["resolution"][0]), (1, 0.5), name)

    def test_an_override_of_x_and_y_keeps_the_z_of_the_file(self):
        self.write_map("map.h5", np.zeros((2, 3, 4)), [0.3, 0.3, 1], [5, 6, 10])
        info = self.json("info map.h5 --origin 0,0 --resolution 0.2,0.2")
        self.assertEqual((info["origin"], info["resolution"]), ([0, 0, 10], [0.2, 0.2, 1]))
        self.assertEqual(self.json("info map.h5 --resolution 0.2")["resolution"], [0.2] * 3)

    def test_every_half_precision_value_is_read_as_numpy_reads_it(self):
        halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16).reshape(256, 256)
        exact = halves.astype(float)
        for order in "<>":
            np.save(self.path("map.npy"), halves.astype(order + "f2"))
            for threshold in (0, 3e-5, 0.3, 65000):
                self.prm(f"convert map.npy -o map.h5 --threshold {threshold}")
                expected = np.where(exact > threshold, 1, np.where(exact >= 0, 0, -1))
                np.testing.assert_equal(self.datasets("map.h5")["occupancy"].squeeze(), expected)

    def test_the_roadmap_records_how_to_repeat_the_run(self):
        self.write_map("map.h5", np.zeros((3, 4)))
        reading = "--dataset occupancy --origin 1,2.5 --threshold 0.5"
        self.prm(f"build map.h5 -o roadmap.h5 --nodes 5 --seed {2**64 - 1} {reading}")
        settings = self.json("info roadmap.h5")["settings"]
        self.assertEqual((int(settings["seed"]), settings["map_options"]), (2**64 - 1, reading))
        self.assertIn(settings["prm_version"], self.prm("--version").stdout)

    def test_an_option_without_effect_gets_a_warning(self):
        self.write_map("map.h5", np.zeros((3, 4)))
        build = self.prm("build map.h5 -o roadmap.h5 --nodes 5 --connect knn:2 --store matrices")
        self.assertIn("--connect has no effect", build.stderr)
        plan = self.prm("plan roadmap.h5 --from 0,0 --to 1,1 --resolution 2")
        self.assertIn("--resolution is ignored", plan.stderr)
        self.write("nodes.csv", "0,0\n1,1\n")
        given = self.prm("build map.h5 -o roadmap.h5 --nodes-from nodes.csv --sampler halton")
        self.assertIn("--sampler is ignored", given.stderr)

    def test_octaves_own_formats_are_refused_with_the_way_out(self):
        with h5py.File(self.path("hdf5.mat"), "w") as file:
            file["A/value"] = np.zeros((4, 3))
            file["A"].attrs["OCTAVE_NEW_FORMAT"] = 1
        self.write("binary.mat", "Octave-1-L\0\1\0\0\0A")
        for name in ("hdf5.mat", "binary.mat", "hdf5.mat --dataset A/value"):
            self.refused(f"info {name}", 3, "save -v7")

    def test_the_source_of_a_roadmap_is_not_replaced_by_its_export_or_picture(self):
        savemat(self.path("site.mat"), {"A": door_map()})
        Image.fromarray(np.uint8(door_map() == 0) * 255).save(self.path("site.png"))
        self.path("SITE.MAT").write_bytes(self.path("site.mat").read_bytes())
        self.prm("build site.mat -o site.h5 --nodes 20")
        self.prm("build site.png -o drawn.h5 --nodes 20 --resolution 1")
        for command in (
            "export site.h5 -o site.mat",
            "export site.h5 -o SITE.MAT",
            "render drawn.h5 -o site.png",
            "plan drawn.h5 --from 1,1 --to 2,2 --plot site.png",
        ):
            self.refused(command, 2, "is a source")
        for _ in range(2):
            self.prm("export site.h5 -o other.mat")
            self.prm("render site.h5 -o other.png --size 100")

    def test_a_nav2_graph_that_lacks_a_route_between_waypoints_says_so(self):
        self.write_map("map.h5", door_map(), waypoints=[[10, 10, 0], [20, 10, 0], [90, 10, 0]])
        self.prm("build map.h5 -o roadmap.h5 --nodes 3 --connect radius:12")
        warnings = self.prm("export roadmap.h5 -o graph.geojson").stderr
        self.assertIn("waypoint 3 from waypoint 1", warnings)
        self.assertNotIn("waypoint 2 from", warnings)
        self.prm("build map.h5 -o roadmap.h5 --preset shortest")
        self.assertNotIn("warning", self.prm("export roadmap.h5 -o graph.geojson").stderr)

    def test_flatten_keeps_what_lies_between_two_heights(self):
        cells = np.zeros((6, 2, 5), np.int8)
        cells[0] = cells[5] = 1
        cells[1, 0, 0] = cells[2, 0, 1] = cells[3, 0, 2] = cells[2, 0, 4] = 1
        cells[1, 0, 3:] = -1
        self.write_map("room.h5", cells, 0.1, (3, 4, 0), waypoints=[[3.05, 4.15, 0.4]])
        for heights, row in {
            "0.1,0.3": [1, 1, 0, -1, 1],
            "0.29,0.31": [0, 1, 1, 0, 1],
            "0.3,0.3": [0, 0, 1, 0, 0],
        }.items():
            self.prm(f"convert room.h5 -o flat.h5 --flatten {heights}")
            flat = self.datasets("flat.h5")
            self.assertEqual(flat["occupancy"].tolist(), [row, [0] * 5])
        self.assertEqual(self.json("build flat.h5 -o r.h5 --nodes 2")["tour"]["order"], [0])
        self.refused("convert room.h5 -o flat.h5 --flatten 1,2", 3, "room.h5", "0 to 0.6 m")
