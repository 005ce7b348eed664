"""Georeferences, and points in degrees."""

import csv
import json

import h5py
import numpy as np
from site_support import ALPS, FRAMES, PLATEAU, STOPS, SiteTest, site_cells

AIR = STOPS[1:]


class Georeferences(SiteTest):
    def test_every_command_keeps_them(self):
        for name, frame in FRAMES.items():
            with self.subTest(name):
                self.write_site(frame)
                self.write_stops([(*AIR[0], 90, ""), (*AIR[1], "", 4)], "lat,lon,alt,heading,hold")
                self.prm("convert site.h5 -o copy.h5 --waypoints stops.csv")
                self.prm("build copy.h5 -o r.h5 --nodes 20")
                x, y, _ = frame.corner
                self.prm(f"update r.h5 -o u.h5 --block {x},{y},{x + 1},{y + 1}")
                [(key, value)] = json.loads(json.dumps(frame.attributes)).items()
                for file in ("copy.h5", "r.h5", "u.h5"):
                    info = self.json(f"info {file}")
                    self.assertEqual(info[key], value)
                    extras = [(w.get("heading"), w.get("hold")) for w in info["waypoints"]]
                    self.assertEqual(extras, [(90, None), (None, 4)])
                self.assertRegex(self.prm("info r.h5").stdout, rf"(?m)^{key} ")

    def test_a_map_s_holds_have_the_range_of_a_table_s(self):
        self.prm("convert site.h5 -o copy.h5 --waypoints stops.csv")
        with h5py.File(self.path("copy.h5"), "a") as file:
            file["waypoint_hold"] = [65536.0] * len(STOPS)
        self.refused("info copy.h5", 3, "copy.h5", "hold")

    def test_a_flag_replaces_the_attribute(self):
        info = self.json("info site.h5 --anchor -33.9,151.2,5")
        self.assertEqual((info["anchor"], "crs" in info), ([-33.9, 151.2, 5], False))
        self.write("prm.toml", "anchor = [1, 2, 3]")
        self.assertEqual(self.json("info site.h5 --config prm.toml")["anchor"], [1, 2, 3])
        self.assertEqual(self.json("info site.h5 --config prm.toml --crs 32633")["crs"][-2:], "33")

    def test_refusals(self):
        self.write_map("local.h5", site_cells())
        for flags in ["crs EPSG:4326", "crs EPSG:32661", "anchor 91,0,0", "anchor 47,8"]:
            self.refused(f"info site.h5 --{flags}", 2, "--" + flags.split()[0])
        self.refused("info site.h5 --crs EPSG:32632 --anchor 1,2,3", 2, "exclude")
        self.refused("info local.h5 --crs EPSG:32632", 3, "local.h5", "--anchor")
        self.refused("build local.h5 -o r.h5 --waypoints stops.csv", 3, "line 2", "--anchor")
        self.build()
        self.refused("update r.h5 -o u.h5 --map site.h5 --crs EPSG:32633", 3, "same frame")

    def test_a_foreign_crs_leaves_the_map_in_metres(self):
        with h5py.File(self.path("site.h5"), "a") as file:
            file["occupancy"].attrs["crs"] = "EPSG:3857"
        result = self.prm("info site.h5 --json")
        self.assertIn("EPSG:3857", result.stderr)
        self.assertNotIn("crs", json.loads(result.stdout))

    def test_a_batch_resumes_unless_a_place_changes(self):
        def is_rebuilt(flags=""):
            before = self.path("out/site.h5").stat().st_ino
            self.prm(f"{command} --resume {flags}")
            return self.path("out/site.h5").stat().st_ino != before

        command = "batch site.h5 --out-dir out --nodes 20 --waypoints stops.csv"
        self.prm(command)
        self.assertEqual(self.json("info out/site.h5")["crs"], "EPSG:32632")
        self.assertFalse(is_rebuilt())
        self.write_stops([(*stop, 5) for stop in STOPS], "lat,lon,alt,hold")
        self.assertTrue(is_rebuilt())


class Degrees(SiteTest):
    def positions(self, file="stops.csv"):
        info = self.json(f"convert site.h5 -o copy.h5 --waypoints {file}")
        return [waypoint["position"] for waypoint in info["waypoints"]] - self.frame.corner

    def test_waypoints_are_where_proj_puts_them(self):
        for name, frame in FRAMES.items():
            with self.subTest(name):
                self.write_site(frame)
                self.assert_near(self.positions(), STOPS)

    def test_titles(self):
        lat, lon, alt = ALPS.degrees(*AIR[0])
        for name, text in {
            "a.csv": f"Longitude (°),Latitude (°),Altitude (m)\n{lon},{lat},{alt}",
            "b.csv": f"id;gps_lat;gps_lng;elevation\n7;{lat};{lon};{alt}".replace(".", ","),
            "c.csv": f"lat_deg long_deg alt_amsl\n{lat} {lon} {alt}",
            "d.csv": f"{lat},{lon},{alt}",
            "e.yaml": f"- {{name: a, lat: {lat}, lon: {lon}, alt: {alt}}}",
        }.items():
            with self.subTest(text):
                self.write(name, text)
                self.assert_near(self.positions(name), AIR[:1])

    def test_what_would_be_misread_is_refused(self):
        for titles, words in [
            ("lon,lat,alt", "swapped"),
            ("lat,lon,alt_ft", "metres"),
        ]:
            self.write_stops(STOPS, titles)
            self.refused("build site.h5 -o r.h5 --waypoints stops.csv", 3, "stops.csv", words)
        for extra in ("north,1", "400,1", "0,-1"):
            self.write_stops([(*AIR[0], extra)], "lat,lon,alt,heading,hold")
            self.refused("build site.h5 -o r.h5 --waypoints stops.csv", 3, "line 2")

    def test_a_table_s_degrees_are_decimal(self):
        for place in ("47.39N,8.54E", "47.39 N,8.54 E", "47°23'N,8°32'E", "N 47°23',E 8°32'"):
            for rest in (",500", ",\n47.39,8.54,500"):
                self.write("stops.csv", "lat,lon,alt\n" + place + rest)
                self.refused("build site.h5 -o r.h5 --waypoints stops.csv", 3, "line 2", "decimal")

    def test_queries_and_answers(self):
        for frame in (ALPS, PLATEAU):
            self.write_site(frame)
            self.build("--robot-radius 1")
            ends = [frame.degrees(*end) for end in AIR[:2]]
            lettered = [f"{a}N,{abs(o)}{'EW'[o < 0]},{z}" for a, o, z in ends]
            bare = ",".join(map(str, ends[0] + ends[1]))
            self.write("q.csv", "start_lat,start_lon,start_alt,goal_lat,goal_lon,goal_alt\n" + bare)
            answer = self.json("plan r.h5 --queries q.csv -o route.csv")
            points = answer["points"] - frame.corner
            self.assert_near(points[[0, -1]], AIR[:2])
            self.assert_near([frame.metres(*place) for place in answer["places"]], points)
            rows = csv.DictReader(self.path("route.csv").read_text().splitlines())
            places = [[float(row[key]) for key in ("lat", "lon", "alt")] for row in rows]
            self.assertEqual(places, answer["places"])
            self.assertEqual(self.json("plan r.h5 --from {} --to {}".format(*lettered)), answer)
            for line in (bare, ",".join(lettered)):
                self.assertEqual(self.json("plan r.h5 --queries -", stdin=line), answer)

    def test_nodes_matrix_and_paths(self):
        self.write_stops(AIR)
        self.prm("build site.h5 -o r.h5 --nodes-from stops.csv --robot-radius 1.5 --continuous")
        np.testing.assert_equal(self.datasets("r.h5")["cells"], np.floor(AIR))
        self.prm("matrix r.h5 --points stops.csv -o lengths.npy")
        self.assert_near(np.load(self.path("lengths.npy"))[0, 1], 30.759, 0.01)
        start, goal = (",".join(map(str, ALPS.corner + end)) for end in (AIR[0], AIR[2]))
        route = self.json(f"plan r.h5 --from {start} --to {goal}")
        self.write_stops(route["points"] - ALPS.corner)
        self.prm("verify r.h5 --path stops.csv")
        self.write_stops([AIR[0], AIR[2]])
        self.prm("verify r.h5 --path stops.csv", 6)
