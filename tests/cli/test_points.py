"""Points as people and other programs write them."""

import csv
import json

import networkx
import numpy as np
from scipy.io import loadmat
from support import PrmTest

POINTS = [[1, 2, 0], [3, 1, 0]]
NAMES = ["dock", "shelf"]


class Points(PrmTest):
    def setUp(self):
        super().setUp()
        self.write_map("flat.h5", np.zeros((5, 5)))
        self.write_map("solid.h5", np.zeros((5, 5, 5)))

    def read(self, text, name="w.csv", on="flat.h5", encoding="utf-8"):
        """The points and their names; the log is kept."""
        self.write(name, text, encoding)
        self.log = self.prm(f"convert {on} -o out.h5 --waypoints {name}").stderr
        found = self.datasets("out.h5")
        return found["waypoints"].tolist(), [n.decode() for n in found.get("waypoint_names", [])]

    def test_a_bare_third_number_that_leaves_a_flat_map_is_a_heading(self):
        for text in ("1,2,-1.57\n3,1,0\n", "1 2 0.1\n3 1 -90\n"):
            self.assertEqual(self.read(text)[0], POINTS)
            self.assertIn("heading", self.log)
        self.assertEqual(self.read("1,2,0.25\n")[0], [[1, 2, 0.25]])
        self.assertEqual(self.read("x,y,z\n1,2,1.57\n")[0], [[1, 2, 1.57]])
        self.assertEqual(self.read("1,2,1.57\n", on="solid.h5")[0], [[1, 2, 1.57]])
        self.write("q.csv", "1,2,1.57,3,2,0\n")
        self.prm("build flat.h5 -o roadmap.h5 --nodes 5")
        self.assertEqual(self.json("plan roadmap.h5 --queries q.csv")["length"], 2)

    def test_three_numbers_that_could_start_with_an_id_are_refused(self):
        for name, text in (
            ("w.csv", "1,3.5,2.5\n2,0.5,1.5\n3,2.5,3.5\n"),
            ("w.csv", "30 3 2\n10 1 1\n"),
            ("w.yaml", "- [0, 3.5, 2.5]\n- [1, 0.5, 1.5]\n"),
        ):
            self.write(name, text)
            self.refused(f"convert flat.h5 -o out.h5 --waypoints {name}", 3, name, "id,x,y")
        self.assertEqual(self.read("id,x,y\n1,1,2\n2,3,1\n"), (POINTS, ["1", "2"]))
        self.assertEqual(self.read("1.5,2,1.57\n")[0], [[1.5, 2, 0]])

    def test_a_yaw_is_stored_and_exported(self):
        for title, values in (("yaw", "0,1.5708"), ("heading", "0,90"), ("bearing", "90,0")):
            first, second = values.split(",")
            self.write("w.csv", f"x,y,{title},hold\n1,2,{first},\n3,1,{second},4\n")
            self.prm("convert flat.h5 -o out.h5 --waypoints w.csv")
            self.prm("build out.h5 -o r.h5 --nodes 5")
            yaws = self.datasets("r.h5")["waypoints/yaw"].tolist()
            np.testing.assert_allclose(yaws, [0, np.pi / 2], atol=1e-5)
        for flags in ("t.csv --table tour", "g.geojson", "g.graphml", "m.mat"):
            self.prm(f"export r.h5 -o {flags}")
        rows = list(csv.DictReader(self.path("t.csv").read_text().splitlines()))
        self.assertEqual([float(row["yaw"]) for row in rows if row["waypoint"]], yaws)
        self.assertEqual(rows[-1]["hold"], "4")
        features = json.loads(self.path("g.geojson").read_text())["features"]
        marked = [f["properties"]["metadata"] for f in features if "metadata" in f["properties"]]
        self.assertEqual([metadata["yaw"] for metadata in marked], yaws)
        nodes = networkx.read_graphml(self.path("g.graphml"))
        self.assertEqual(list(networkx.get_node_attributes(nodes, "yaw").values()), yaws)
        self.assertEqual(loadmat(self.path("m.mat"))["waypoint_yaw"].ravel().tolist(), yaws)

    def test_yaml_has_a_limit_of_its_own(self):
        self.write("w.yaml", "- [1, 2]\n" * (4 << 20))
        self.refused("convert flat.h5 -o out.h5 --waypoints w.yaml", 5, "w.yaml", "limit", ".csv")

    def test_a_third_number_on_the_command_line_is_z(self):
        self.prm("build flat.h5 -o roadmap.h5 --nodes 5")
        result = self.prm("plan roadmap.h5 --from 2,2,1.57 --to 1,1", 4)
        self.assertIn("the third number is z", result.stderr)

    def test_titles_are_taken_by_their_meaning(self):
        pose = "field.pose.position.x,field.pose.position.y,field.pose.orientation.z"
        for text in (
            "pose_x,pose_y,heading\n1,2,1.57\n3,1,0\n",
            f"%time,field.header.seq,{pose}\n16000000000,1,1,2,0.7\n16000000010,2,3,1,0\n",
            "twist.linear.x,twist.linear.y,poseY,poseX\n9,9,2,1\n9,9,1,3\n",
            "north,east\n2,1\n1,3\n",
            "UTM Northing (m);UTM Easting (m);alt\n2;1;410\n1;3;411\n",
        ):
            self.assertEqual(self.read(text)[0], POINTS, text)
            self.assertNotIn("warning", self.log)
        for title in ("alt", "Elevation (m)", "height"):
            self.assertEqual(self.read(f"{title},x,y\n3,1,2\n", on="solid.h5")[0], [[1, 2, 3]])
        for title in ("location", "Station", "stop_name"):
            self.assertEqual(self.read(f"x,y,{title}\n1,2,dock\n3,1,shelf\n"), (POINTS, NAMES))
        self.assertEqual(self.read("Ort,x,y\ndock,1,2\nshelf,3,1\n"), (POINTS, NAMES))

    def test_yaml_holds_a_list_or_a_mapping(self):
        entries = [{"name": "dock", "x": 1, "y": 2}, {"name": "shelf", "x": 3, "y": 1}]
        for text in (
            "waypoints:\n- {name: dock, x: 1, y: 2, yaw: 0}\n- {name: shelf, x: 3, y: 1, yaw: 2}",
            "dock: [1, 2, 1.57]\nshelf: [3, 1, 0]\n",
            "waypoints:\n  dock: {pose: [1, 2, 0], orientation: [0, 0, 0, 1]}\n"
            "  shelf: {pose: {position: {x: 3, y: 1}, orientation: {x: 0, y: 0, z: 1, w: 0}}}\n",
            json.dumps({"frame": "map", "goals": entries}),
        ):
            self.assertEqual(self.read(text, "w.yaml"), (POINTS, NAMES), text)
        for text, cause in {
            "waypoints: []": "no points",
            "- {x: 1, y: 2}\n- {x: 1}": "line 2",
            "- x: 1,234\n  y: 5": "thousands separator",
            "- {x: 1,5, y: 2}": "a comma cuts '5'",
            "- [1, 2]\n---\n- [3, 1]": "second YAML document",
            "waypoints: [[1, 2]]\ngoals: [[3, 1]]": "second list",
            "- {x: 1, y: two}": "'two'",
            "- x: 1\n  y:\u00a02": "non-breaking",
        }.items():
            self.write("w.yaml", text)
            self.refused("convert flat.h5 -o out.h5 --waypoints w.yaml", 3, "w.yaml", cause)

    def test_names_survive_their_encoding_and_a_guess_is_told(self):
        for encoding, names in (
            ("cp1251", ["Склад", "Ворота"]),
            ("koi8-r", ["Склад", "Ворота"]),
            ("cp932", ["倉庫", "充電ステーション"]),
            ("cp1252", ["Entrée", "Dépôt"]),
            ("cp1252", ["Küche", "Bob’s desk"]),
            ("utf-8-sig", ["José", "Dock"]),
            ("utf-16", ["Склад", "Küche"]),
            ("utf-32", ["Склад", "Küche"]),
        ):
            text = "name,x,y\n{},1,2\n{},3,1\n".format(*names)
            self.assertEqual(self.read(text, encoding=encoding), (POINTS, names))
            self.assertEqual("not UTF-8" in self.log, not encoding.startswith("utf"))

    def test_utf8_that_a_detector_takes_for_a_code_page_is_read_as_utf8(self):
        for name in ("José", "Café", "Niño", "Süd", "90°", "Kök", "Bob’s", "São", "é", "棚"):
            self.assertEqual(self.read(f"name,x,y\n{name},1,2\nb,3,1\n"), (POINTS, [name, "b"]))
            self.assertNotIn("not UTF-8", self.log)

    def test_utf16_without_a_byte_order_mark_is_refused(self):
        for encoding in ("utf-16-le", "utf-16-be"):
            self.write("w.csv", "name,x,y\nKüche,1,2\nDock,3,1\n", encoding)
            self.refused("convert flat.h5 -o out.h5 --waypoints w.csv", 3, "w.csv", "in UTF-8")

    def test_a_point_on_a_side_belongs_to_the_cell_above_it(self):
        for origin in (0, 5400013):
            cells = np.ones((1, 30))
            free = [3, 6, 7, 12, 29]
            cells[0, free] = 0
            self.write_map("map.h5", cells, 0.1, [origin, 0, -0.05])
            xs = [f"{origin + cell / 10:.1f}" for cell in range(31)]
            self.write("q.csv", "".join(f"{x},0,{x},0\n" for x in xs))
            self.prm("build map.h5 -o roadmap.h5 --nodes 5")
            lines = self.prm("plan roadmap.h5 --queries q.csv --json").stdout.splitlines()
            statuses = [json.loads(line)["status"] for line in lines]
            self.assertEqual([k for k, status in enumerate(statuses) if status == "ok"], free)
            self.assertEqual(statuses[30], "start_outside")

    def test_a_stray_comma_in_yaml_is_refused(self):
        self.write_map("stray.h5", [[0, 0]])
        for text in (",", "[{x: 0, y: 0}],"):
            self.write("stray.yaml", text)
            self.refused("convert stray.h5 -o no.h5 --waypoints stray.yaml", 3, "not valid YAML")

    def test_messages_keep_every_digit_of_a_position(self):
        self.write("w.csv", "1,1\n500001.25,5400013.55\n")
        log = self.prm("build flat.h5 -o out.h5 --nodes 5 --waypoints w.csv").stderr
        self.assertIn("500001.25, 5400013.55", log)
