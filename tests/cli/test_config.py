"""Config files and presets."""

import re
from pathlib import Path

import h5py
import numpy as np
from support import PrmTest, scattered_map

BUILD = "build map.h5 -o out.h5 --config prm.toml"
ROOT = Path(__file__).parents[2]


class Config(PrmTest):
    def setUp(self):
        super().setUp()
        self.write_map("map.h5", scattered_map(1))

    def settings(self, text, flags="", encoding="utf-8"):
        self.write("prm.toml", text, encoding)
        return self.json(f"{BUILD} {flags}")["settings"]

    def test_keys_do_what_their_flags_do(self):
        self.write("my #1, stops.csv", "1,1\n")
        self.write(
            "prm.toml",
            """# A comment
            output = "by-config.h5"   # and another
            waypoints = 'my #1, stops.csv'
            nodes = 1_00
            robot_radius = 0
            resolution = [
                0.5, 0.25,  # x and y
                1,
            ]
            connect = "knn:5"
            store = "both"
            steps = true
            memory-limit = "1.5 GiB"
            """,
        )
        self.prm("build map.h5 --config prm.toml")
        self.prm(
            "build map.h5 -o by-flags.h5 --waypoints 'my #1, stops.csv' --nodes 100"
            " --resolution 0.5,0.25,1 --connect knn:5 --store both --steps"
        )
        self.assert_same_datasets("by-config.h5", "by-flags.h5")

    def test_flags_win_over_the_file_and_that_over_a_preset(self):
        text = 'nodes = 20\nseed = 3\npreset = "shortest,jetson"\nclosed-tour = true\n'
        settings = self.settings(text, "--seed 4 --closed-tour=false")
        chosen = [settings[key] for key in ("sampler", "nodes", "seed", "closed_tour")]
        self.assertEqual(chosen, ["corner", 20, 4, 0])
        self.assertEqual(self.settings("nodes = 20", "--preset shortest")["nodes"], 20)
        self.assertEqual(self.settings(text, "--preset jetson")["sampler"], "mix")

    def test_a_flag_wins_over_its_opposite_in_the_file(self):
        text = 'nodes-from = "missing.csv"\nthreshold = 5\nqueries = "missing.csv"\n'
        self.assertEqual(self.settings(text, "--nodes 6 --free-value 0")["nodes"], 6)
        self.prm("plan out.h5 --from 1,1 --to 1,1 --config prm.toml")

    def test_one_file_serves_several_commands(self):
        text = "nodes = 5\nsnap = 2\n[plan]  # only\njson = true\n[build]\nnodes = 7\n"
        self.assertEqual(self.settings(text)["nodes"], 7)
        self.assertIn("stored", self.prm("info out.h5 --config prm.toml").stdout.split())
        answer = self.prm("plan out.h5 --from 1,1 --to 1,1 --config prm.toml").stdout
        self.assertTrue(answer.startswith('{"status":"ok"'))

    def test_files_as_editors_save_them(self):
        for encoding in ("utf-8-sig", "utf-16", "cp1252"):
            settings = self.settings("nodes = 12\r\n# Küche\r\n\r\n\tseed=9", encoding=encoding)
            self.assertEqual((settings["nodes"], settings["seed"]), (12, 9))

    def test_text_is_read_in_every_form_that_toml_has(self):
        for name, line in (
            ('a"b', r'dataset = "a\"b"'),
            ("a\\b", r'dataset = "a\\b"'),
            ("a\\b", r"dataset = 'a\b'"),
            ("Küche", r'"dataset" = "K\u00FCche"'),
            ("a, #b", 'dataset = """\na, \\\n   #b"""'),
            ("a", 'build = {dataset = "a", nodes = 0x10}'),
        ):
            with self.subTest(line):
                with h5py.File(self.path("map.h5"), "w") as file:
                    file[name] = np.zeros((3, 4))
                    file["other"] = np.zeros((5, 5))
                self.settings(line)
                self.assertEqual(len(self.datasets("out.h5")["nodes"]), 12)

    def test_numbers_keep_their_value(self):
        text = f'seed = "{2**64 - 1}"\nnodes = 1e1\nresolution = [5e-1, 1_0.2_5]\n'
        settings = self.settings(text)
        self.assertEqual((int(settings["seed"]), settings["nodes"]), (2**64 - 1, 10))
        self.assertEqual(settings["map_options"], "--resolution 0.5,10.25")
        self.assertEqual(self.settings(f"seed = {2**63 - 2}")["seed"], 2**63 - 2)

    def test_a_file_may_be_empty(self):
        for text in ("", "# Nothing yet", "[build]"):
            self.assertEqual(self.settings(text, "--nodes 5")["nodes"], 5)

    def test_what_is_not_toml_is_refused_with_its_line(self):
        for line in (
            "memory-limit = 2G",
            "connect = knn:3",
            "steps = yes",
            "nodes = 012",
            "resolution = [.5, 1.]",
            r'waypoints = "maps\stops.csv"',
            "nodes",
            "nodes =",
            "nodes = 1 900",
            "nodes: 5",
            "resolution = 1,5",
            'sampler = "mix',
            "seed = 2",
            "[build",
        ):
            with self.subTest(line):
                self.write("prm.toml", f"seed = 1\n{line}\nsnap = 1\n")
                self.refused(BUILD, 2, f"prm.toml, line 2: '{line}' is not valid TOML", "quotation")
        for text in ("resolution = [1, 2\n", "[build]\nnodes = 5\n[build]\nseed = 1\n"):
            self.write("prm.toml", text)
            self.refused(BUILD, 2, "prm.toml, line", "not valid TOML")

    def test_mistakes_are_named_with_their_line(self):
        for line, advice in {
            "ndoes = 5": "did you mean 'nodes'?",
            "robot-raduis = 1": "did you mean 'robot-radius'?",
            'nodes = "many"': "whole number",
            "nodes = 5.000": "whole number",
            "nodes = 2024-05-01": "whole number",
            "nodes = [{a = 1}]": "list of tables",
            f"nodes = {2**64}": "quotation",
            "nodes = 0xFFFFFFFFFFFFFFFF": "quotation",
            "robot_radius = 2": "twice",
            'steps = "maybe"': "true or false",
            "json = 2": "true or false",
            'config = "other.toml"': "unknown key",
            "biuld.nodes = 5": "did you mean 'build'?",
            "plan.nodes = 5": "unknown key for plan",
        }.items():
            with self.subTest(line):
                self.write("prm.toml", f"robot-radius = 0\n{line}\n")
                self.refused(BUILD, 2, "prm.toml, line 2", advice)

    def test_the_deepest_nesting_is_parsed_and_deeper_is_refused(self):
        for text, cause in (
            ("a = " + "[" * 200 + "]" * 200, "unknown key"),
            ("a = " + "{a = " * 200 + "1" + "}" * 200, "not a command"),
            ("a." * 1000 + "a = 1", "not a command"),
            ("a = " + "[" * 201 + "]" * 201, "limit"),
            ("a." * 1001 + "a = 1", "limit"),
            ("# A comment\n" * 6000, "limit"),
        ):
            self.write("prm.toml", text)
            self.refused(BUILD, 2, "prm.toml", cause)

    def test_a_file_that_cannot_be_read_is_a_usage_error(self):
        self.refused(BUILD, 2, "prm.toml")
        self.refused("build map.h5 -o out.h5 --config map.h5", 2, "map.h5")

    def test_help_names_every_preset(self):
        line = re.search(r"--preset .*", self.prm("build --help").stdout)[0]
        presets = {path.stem for path in ROOT.glob("config/presets/*.toml")}
        self.assertEqual(set(line.split(": ")[1].split(", ")), presets)
