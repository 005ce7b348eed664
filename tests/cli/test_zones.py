"""Keep-out zones and altitude bounds."""

import json
from itertools import pairwise

import numpy as np
from PIL import Image
from support import PrmTest


def box(x0, y0, x1, y1):
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]]


def feature(*rings, **properties):
    geometry = {"type": "Polygon", "coordinates": rings}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def along(points):
    return np.vstack([np.linspace(a, b, 200) for a, b in pairwise(points)])


class Zones(PrmTest):
    def setUp(self):
        super().setUp()
        self.write_map("floor.h5", np.zeros((20, 30)), origin=[0, 0, -0.5])
        self.write_map("air.h5", np.zeros((10, 20, 30)), origin=[0, 0, -3])
        self.write_zones("wall.geojson", feature(box(10, 0, 12, 15)))

    def write_zones(self, name, *features):
        self.write(name, json.dumps({"type": "FeatureCollection", "features": features}))

    def write_mask(self, stem):
        """Covers x from 20.25 to 21.25 and y from 5.5 up, and is unknown to the right of that."""
        pixels = np.full((40, 4), 205, np.uint8)
        pixels[:, :2] = 0
        Image.fromarray(pixels).save(self.path(f"{stem}.png"))
        self.write(
            f"{stem}.yaml",
            "image: mask.png\nresolution: 0.5\norigin: [20.25, 5.5, 0]\nnegate: 0\n"
            "occupied_thresh: 0.65\nfree_thresh: 0.196\n",
        )

    def zoned(self, options, shape=(1, 20, 30)):
        """The cells that get no node when all free ones do."""
        site = "floor.h5" if shape[0] == 1 else "air.h5"
        self.prm(f"build {site} -o r.h5 --nodes 6000 --connect knn:1 {options}")
        zoned = np.ones(shape, bool)
        zoned[tuple(self.datasets("r.h5")["cells"].T[::-1])] = False
        return zoned

    def test_files_add_up_from_flags_and_config(self):
        self.write_mask("mask")
        self.write_zones("a, b.json", feature(box(0.9, 0.9, 1.1, 1.1)))
        expected = np.zeros((1, 20, 30), bool)
        expected[0, :15, 10:12] = expected[0, 5:, 20:22] = expected[0, :2, :2] = True
        self.write("c.toml", 'keep_out = ["a, b.json", "mask.yaml"]')
        for options in (
            "--keep-out wall.geojson --keep-out mask.yaml --keep-out 'a, b.json'",
            "--config c.toml --keep-out wall.geojson",
        ):
            np.testing.assert_array_equal(self.zoned(options), expected)

    def test_of_a_nav2_mask_only_what_nav2_forbids_is_a_zone(self):
        for mode, greys in (("scale", [255, 128, 3, 0]), ("raw", [0, 50, 99, 100])):
            Image.fromarray(np.uint8([greys, [greys[0]] * 4])).save(self.path("grey.png"))
            self.write(
                "grey.yaml",
                f"image: grey.png\nmode: {mode}\nresolution: 1\norigin: [5, 6, 0]\n"
                "occupied_thresh: 1.0\nfree_thresh: 0.0\n",
            )
            self.assertEqual(np.argwhere(self.zoned("--keep-out grey.yaml")).tolist(), [[0, 7, 8]])
            log = self.prm("build floor.h5 -o r.h5 --nodes 5 --keep-out grey.yaml").stderr
            self.assertIn("2 of its cells are grey", log)

    def test_heights_and_holes(self):
        self.write_mask("mask")
        self.write_zones("z.json", feature(box(1, 1, 9, 9), box(3, 3, 6, 6), min_z=-1, max_z=2.5))
        expected = np.zeros((10, 20, 30), bool)
        expected[2:6, 1:9, 1:9] = expected[:, 5:, 20:22] = True
        expected[:, 3:6, 3:6] = False
        zoned = self.zoned("--keep-out z.json --keep-out mask.yaml", expected.shape)
        np.testing.assert_array_equal(zoned, expected)

    def test_routes_keep_the_radius_from_zones(self):
        self.prm("build floor.h5 -o r.h5 --keep-out wall.geojson --robot-radius 1 --verify")
        self.prm("verify r.h5")
        for style in ("", "--smooth --clearance 0.5"):
            route = self.json(f"plan r.h5 --from 2,2 --to 28,2 --map floor.h5 {style}")
            x, y, _ = along(route["points"]).T
            gaps = np.hypot(np.maximum(abs(x - 11) - 1, 0), np.maximum(y - 15, 0))
            self.assertGreaterEqual(gaps.min(), 1 - 1e-6)
        self.write("through.csv", "x,y\n2,2\n28,2\n")
        self.prm("verify r.h5 --path through.csv", 6)

    def test_an_end_in_a_zone_says_so(self):
        self.write("stops.csv", "x,y\n2,2\n11,2\n")
        build = "build floor.h5 -o r.h5 --keep-out wall.geojson"
        self.assertIn("lies in a keep-out zone", self.prm(f"{build} --waypoints stops.csv").stderr)
        self.refused(f"{build} --nodes-from stops.csv", 3, "keep-out zone")
        answer = self.json("plan r.h5 --from 2,2 --to 11.5,2.5", 4)
        self.assertEqual((answer["status"], answer["blocked_by"]), ("goal_blocked", "keep_out"))
        self.assertIn("keep-out zone", answer["message"])
        moved = self.json("plan r.h5 --from 2,2 --to 11.5,2.5 --snap 1")
        self.assertEqual(moved["points"][-1], [12.5, 2.5, 0])

    def test_snapping_crosses_no_zone(self):
        self.write_zones("z.json", feature(box(1, 0, 2, 20)))
        self.prm("build floor.h5 -o r.h5 --keep-out z.json --robot-radius 1")
        answer = self.json("plan r.h5 --from 0.5,5 --to 20,5 --snap 9", 4)
        self.assertEqual(answer["status"], "start_blocked")

    def test_altitude_bounds_the_centre_with_no_margin(self):
        zoned = self.zoned(
            "--altitude -1.5,2.9 --robot-radius 2 --border open --verify", (10, 20, 30)
        )
        np.testing.assert_array_equal(np.flatnonzero(~zoned.any(axis=(1, 2))), [1, 2, 3, 4, 5])
        self.assertTrue(zoned[[0, 6, 7, 8, 9]].all())
        self.prm("plan r.h5 --from 2,2,-1.5 --to 28,2,2.9")
        for z in (-2.5, -1.6, 2.95, 6):
            answer = self.json(f"plan r.h5 --from 2,2,0 --to 28,2,{z}", 4)
            self.assertEqual(answer["blocked_by"], "altitude")
            moved = self.json(f"plan r.h5 --from 2,2,0 --to 28,2,{z} --snap 4")
            self.assertEqual(moved["points"][-1][2], -1.5 if z < 0 else 2.5)
        self.write("high.csv", "x,y,z\n2,2,0\n9,2,3\n28,2,0\n")
        self.assertEqual(self.json("verify r.h5 --path high.csv", 6)["status"], "outside_altitude")

    def test_no_route_passes_over_the_altitude(self):
        self.write_zones("z.json", feature(box(10, 0, 12, 20), max_z=2))
        self.write("stops.csv", "x,y,z\n2,2,0\n28,2,0\n5,5,3.9\n")
        build = "build air.h5 -o r.h5 --keep-out z.json --waypoints stops.csv --robot-radius 0.5"
        self.assertIn("outside --altitude", self.prm(f"{build} --altitude -1,3.6").stderr)
        self.assertEqual(self.datasets("r.h5")["waypoints/node"][2], -1)
        self.prm("verify r.h5")
        for style in ("", "--clearance 3", "--smooth --clearance 3"):
            points = self.json(f"plan r.h5 --from 2,2,0 --to 28,2,0 {style}")["points"]
            self.assertTrue(2.5 <= np.max(points, axis=0)[2] <= 3.6, style)
        self.prm(f"{build} --altitude -1,2.2")
        answer = self.json("plan r.h5 --from 2,2,0 --to 28,2,0", 4)
        self.assertEqual(answer["status"], "disconnected")

    def test_true_geometry_keeps_to_zones_and_altitude(self):
        self.write_zones("z.json", feature(box(10, 0, 12, 20), max_z=2))
        self.write("stops.csv", "x,y,z\n2,2,-1.2\n28,2,3.9\n5,5,3.95\n")
        self.prm(
            "build air.h5 -o r.h5 --continuous --robot-radius 1.2 --keep-out z.json "
            "--altitude -1.2,3.9 --waypoints stops.csv --verify"
        )
        self.prm("verify r.h5")
        np.testing.assert_equal(self.datasets("r.h5")["waypoints/node"] >= 0, [True, True, False])
        for style in ("", "--clearance 3", "--smooth --clearance 3"):
            route = self.json(f"plan r.h5 --from 2,2,-1.2 --to 28,9,-1.2 {style}")
            x, _, z = along(route["points"]).T
            self.assertTrue(-1.2 - 1e-9 <= z.min() and z.max() <= 3.9 + 1e-9, style)
            gaps = np.hypot(np.maximum(abs(x - 11) - 1, 0), np.maximum(z - 2, 0))
            self.assertGreaterEqual(gaps.min(), 1.2 - 1e-6)
        for goal, cause in (("28,2,-1.21", "altitude"), ("11,2,0", "keep_out")):
            answer = self.json(f"plan r.h5 --from 2,2,0 --to {goal}", 4)
            self.assertEqual(answer["blocked_by"], cause)

    def test_a_zone_off_the_map_gets_a_warning_and_covers_nothing(self):
        self.write_zones("far.json", feature(box(100, 100, 101, 101)))
        result = self.prm("build air.h5 -o r.h5 --keep-out far.json --altitude -3,7")
        self.assertIn("far.json: 1 of its 1 polygons cover no cell", result.stderr)
        self.assertFalse([name for name in self.datasets("r.h5") if "keep_out" in name])

    def test_refusals(self):
        line = {"type": "LineString", "coordinates": [[0, 0], [1, 1]]}
        for text, words in [
            ("", "z.json"),
            ('{"type": "Polygon", "coord', "not whole JSON"),
            ("[1, 2]", '"type"'),
            ('{"type": "Polygon", "coordinates": [[0, 0], [1, 0], [1, 1]]}', "[x, y]"),
            (json.dumps(line), "LineString"),
            (json.dumps(feature([[0, 0], [1, 1]])), "three corners"),
            (json.dumps(feature(box(0, 0, 1, 1), min_z="3 ft")), "feature 1 has a min_z"),
            (json.dumps(feature(box(0, 0, 1, 1), min_z=3, max_z=2)), "above its max_z"),
            (json.dumps(feature(box(0, 0, 1, 1), MIN_Z=3, MAX_Z=2)), "above its max_z"),
            (json.dumps(feature(box(0, 0, 1, 2e12))), "past the limit of 1e+12 m"),
            ('{"type": "Feature", "geometry": ' * 99 + "null" + "}" * 99, "nested"),
        ]:
            self.write("z.json", text)
            self.refused("build floor.h5 -o r.h5 --keep-out z.json", 3, "z.json", words)
        self.write_mask("mask")
        self.write_zones("all.json", feature(box(-1, -1, 99, 99)))
        self.refused("build floor.h5 -o r.h5 --keep-out mask.png", 3, "mask.png", "ROS YAML")
        self.refused("build floor.h5 -o r.h5 --keep-out none.json", 3, "none.json")
        self.refused("build floor.h5 -o r.h5 --keep-out all.json", 3, "no free cell", "--keep-out")
        self.refused("build air.h5 -o r.h5 --altitude 20,30", 3, "--altitude", "-2.5 to 6.5")
        self.refused("build air.h5 -o r.h5 --altitude 3,2", 2, "MIN,MAX")
        self.refused("build air.h5 -o r.h5 --altitude 3", 2, "MIN,MAX")

    def test_a_file_of_zones_has_a_limit_of_its_own(self):
        # These zeros are no text, so a refusal for their size shows that they were not decoded.
        with self.path("big.json").open("wb") as file:
            file.truncate((256 << 20) + 1)
        for option, status in (("keep-out", 5), ("speed-zones", 5), ("graph", 5), ("config", 2)):
            build = f"build floor.h5 -o r.h5 --{option} big.json"
            self.refused(build, status, "big.json", "past the limit")

    def test_no_output_replaces_a_zone_file(self):
        self.write_mask("mask")
        self.write_map("mask.h5", np.eye(3), origin=[5, 5, 0])
        build = "build floor.h5 --keep-out mask.yaml --keep-out mask.h5 --keep-out wall.geojson"
        self.refused(f"{build} -o mask.h5", 2, "mask.h5")
        self.refused(f"{build} -o r.h5 --plot mask.png", 2, "mask.png")
        self.prm(f"{build} -o r.h5 --nodes 50")
        self.refused("export r.h5 -o wall.geojson", 2, "is a source")
        self.refused("render r.h5 -o mask.png", 2, "is a source")
        self.refused("plan r.h5 --from 2,2 --to 3,3 --plot mask.png", 2, "is a source")
        for _ in range(2):
            self.prm("export r.h5 -o graph.geojson")
            self.prm("render r.h5 -o r.png --size 100")

    def test_pictures_tint_zones(self):
        def tinted(command):
            self.prm(f"render {command} -o p.png --size 300")
            pixels = np.asarray(Image.open(self.folder / "p.png").convert("RGB"))
            return (pixels == (226, 183, 220)).all(axis=2).sum()

        self.prm("build floor.h5 -o r.h5 --keep-out wall.geojson --nodes 1 --robot-radius 1")
        self.assertEqual(tinted("floor.h5"), 0)
        zone = "--keep-out wall.geojson"
        for command in ("r.h5", f"floor.h5 {zone}", f"air.h5 {zone}"):
            self.assertAlmostEqual(tinted(command), 20 * 150, delta=300)

    def test_batch_passes_over_masks_and_resumes_by_the_zones(self):
        self.write_mask("maps/mask")
        self.write_map("maps/a.h5", np.zeros((20, 30)), origin=[0, 0, -0.5])
        options = "--nodes 50 --keep-out maps/mask.yaml --keep-out wall.geojson"

        def statuses(more=""):
            self.prm(f"batch maps --out-dir out --resume {options} {more}")
            lines = self.path("out/report-0-of-1.jsonl").read_text().splitlines()
            return [json.loads(line)["status"] for line in lines]

        self.assertEqual(statuses(), ["ok"])
        self.prm(f"build maps/a.h5 -o r.h5 {options}")
        self.assert_same_datasets("r.h5", "out/a.h5")
        self.assertEqual(statuses(), ["skipped"])
        self.write_zones("wall.geojson", feature(box(11, 0, 13, 15)))
        self.assertEqual(statuses(), ["ok"])
        self.assertEqual(statuses("--altitude -1,1"), ["ok"])
        self.refused("batch maps --out-dir out --keep-out none.json", 3, "none.json")
