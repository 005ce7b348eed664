"""A wrong command line or input gets one line, the stated exit status, and no output."""

import os
import resource
import subprocess
import unittest

import h5py
import numpy as np
from support import EMULATOR, PRM, PrmTest, door_map


class Refusals(PrmTest):
    def setUp(self):
        super().setUp()
        self.write_map("map.h5", door_map())
        self.write("out.h5", "an earlier output")

    def test_wrong_values(self):
        for flag, values in {
            "--nodes": ["0", "-5", "1.5", "1,000", "1.000", "12x", "nan", "''"],
            "--seed": ["-1", "0x"],
            "--robot-radius": ["-1", "nan", "inf", "1e999", "0.3m"],
            "--connect": ["knn", "knn:0", "knn:4:4", "radius:nan", "all:3", "some"],
            "--memory-limit": ["0", "-1G", "G", "5X", "nanG"],
            "--resolution": ["0", "-1", "nan", "1,1,1,1", "1,,1"],
            "--origin": ["1", "1,nan"],
            "--axes": ["xx"],
            "--store": ["matrix"],
            "--threads": ["-1"],
            "--waypoints": ["''", "--json"],
        }.items():
            for value in values:
                with self.subTest(flag=flag, value=value):
                    self.refused(f"build map.h5 -o out.h5 {flag} {value}", 2, flag)

    def test_the_nearest_word_is_suggested(self):
        for command, nearest in {
            "biuld map.h5": "build",
            "build map.h5 -o out.h5 --ndoes 5": "--nodes",
            "build --radius=1 map.h5 -o out.h5": "--robot-radius",
            "build map.h5 -o out.h5 -seed 3": "--seed",
            "build map.h5 -o out.h5 --sampler haltn": "halton",
            "build map.h5 -o out.h5 --preset shortst": "shortest",
            "build map.h5 -o out.h5 --backend cdua": "cuda",
        }.items():
            with self.subTest(command):
                self.refused(command, 2, f"did you mean '{nearest}'?")

    def test_a_likely_slip_gets_the_right_way(self):
        for command, advice in {
            "build map.h5 -o out.h5 --backend gpu": "cuda for a GPU",
            "build map.h5 out.h5": "put -o",
            "plan map.h5 --from 3 12 --to 4,12": "commas",
            "build map.h5 -o out.mat": "prm export",
            "convert map.h5 -o out.yaml": "a .h5 file",
            "plan map.h5 --from 3,12 --to 4,12 -o out.PNG": "--plot",
        }.items():
            with self.subTest(command):
                self.refused(command, 2, advice)
        self.assertEqual(self.prm("help plan").stdout, self.prm("plan --help").stdout)

    def test_missing_and_spare_words(self):
        self.refused("", 2, "no command")
        self.refused("build -o out.h5", 2, "MAP")
        self.refused("build map.h5", 2, "-o")
        self.refused("build map.h5 other.h5 -o out.h5", 2, "other.h5")
        self.refused("build map.h5 -o out.h5 --steps --store graph", 2, "--steps")
        self.refused("devices now", 2, "now")
        self.assertIn("--nodes", self.prm("build map.h5 -o out.h5 --nodes", 2).stderr)

    def test_files_that_are_no_maps(self):
        self.path("truncated.h5").write_bytes(self.path("map.h5").read_bytes()[:3000])
        self.write("empty.h5", "")
        self.write("words.h5", "This is no map.\n")
        self.path("folder.h5").mkdir()
        with h5py.File(self.path("vector.h5"), "w") as file:
            file["values"] = np.zeros(5)
        for stem in ("missing", "truncated", "empty", "words", "folder", "vector"):
            with self.subTest(stem):
                self.refused(f"build {stem}.h5 -o out.h5", 3, f"{stem}.h5")
        for command in ("info", "convert -o out.h5", "render -o out.png"):
            self.refused(f"{command} truncated.h5", 3, "truncated.h5")
        self.refused("build 'two\nlines.h5' -o out.h5", 3, "lines.h5")

    def test_files_that_are_no_roadmaps(self):
        self.prm("build map.h5 -o roadmap.h5 --nodes 40")
        self.path("truncated.h5").write_bytes(self.path("roadmap.h5").read_bytes()[:-500])
        with h5py.File(self.path("roadmap.h5"), "r+") as file:
            file["N"][0, 1] ^= 1
        self.refused("export roadmap.h5 -o out.csv", 3, "roadmap.h5")
        with h5py.File(self.path("roadmap.h5"), "r+") as file:
            file["cells"][0, 1] ^= 1
        for name in ("map.h5", "truncated.h5", "roadmap.h5"):
            with self.subTest(name):
                self.refused(f"plan {name} --from 1,1 --to 2,2", 3, name)
                self.refused(f"export {name} -o out.csv", 3, name)

    def test_a_map_with_no_free_cell(self):
        self.write_map("solid.h5", np.ones((4, 4)))
        self.refused("build solid.h5 -o out.h5", 3, "solid.h5", "no free cell")
        self.refused("build map.h5 -o out.h5 --robot-radius 99", 3, "--robot-radius")

    def test_a_bad_row_of_nodes_is_named(self):
        for row, cause in {"50,0": "blocked", "-3,0": "outside"}.items():
            self.write("nodes.csv", f"1,1\n{row}\n")
            self.refused("build map.h5 -o out.h5 --nodes-from nodes.csv", 3, "line 2", cause)

    def test_limits_and_a_missing_gpu(self):
        self.refused("build map.h5 -o out.h5 --nodes 1e12", 5, "limit")
        self.refused("build map.h5 -o out.h5 --memory-limit 1K", 5, "--memory-limit")
        self.refused("build map.h5 -o out.h5 --backend cuda", 5, "--backend cpu")

    def test_an_output_that_is_an_input(self):
        self.path("link.h5").symlink_to("map.h5")
        os.link(self.path("map.h5"), self.path("twin.h5"))
        self.write("points.csv", "1,1\n")
        self.write_ros_map("ros")
        self.prm("build map.h5 -o roadmap.h5 --nodes 9")
        for command in (
            "build map.h5 -o ./map.h5",
            "build map.h5 -o link.h5",
            "build map.h5 -o twin.h5",
            "build map.h5 -o points.csv --waypoints points.csv",
            "build ros.yaml -o ros.pgm",
            "convert map.h5 -o map.h5",
            "plan roadmap.h5 --from 1,1 --to 2,2 -o roadmap.h5",
            "plan roadmap.h5 --queries points.csv -o points.csv",
        ):
            with self.subTest(command):
                self.refused(command, 2, "is the input")
        with self.path("points.csv").open() as queries:
            command = "plan roadmap.h5 --queries - -o points.csv"
            process = subprocess.run(
                [*PRM, *command.split()], cwd=self.folder, stdin=queries, capture_output=True
            )
        self.assertEqual(process.returncode, 2)
        self.assertEqual(self.path("points.csv").read_text(), "1,1\n")

    def test_an_ending_that_promises_another_format_is_refused(self):
        self.prm("build map.h5 -o roadmap.h5 --nodes 9")
        for command, own in [
            ("build map.h5 --nodes 9", "a.hdf5"),
            ("convert map.h5", "a.H5"),
            ("update roadmap.h5 --block 1,1,2,2", "a.roadmap"),
            ("plan roadmap.h5 --from 1,1 --to 2,2", "a.txt"),
        ]:
            for name in ("a.pgm", "a.JPG", "a.tif", "a.bt", "a.npz", "a.json", "a.html", "a.plan"):
                self.refused(f"{command} -o {name}", 2, name, "so name it that")
            self.prm(f"{command} -o {own}")
            self.assertGreater(self.path(own).stat().st_size, 0)

    @unittest.skipIf(EMULATOR, "the limit would bind the emulator")
    def test_threads_that_cannot_start(self):
        def huge_stacks():
            resource.setrlimit(resource.RLIMIT_STACK, (1 << 38, resource.RLIM_INFINITY))

        self.refused("build map.h5 -o a.h5 --threads 999", 1, "--threads", preexec_fn=huge_stacks)

    def test_a_bad_output_is_refused_before_the_map_is_read(self):
        self.refused("build missing.h5 -o nowhere/out.h5", 1, "nowhere/out.h5")
        self.refused("build missing.h5 -o .", 2, "folder")
        self.refused("build missing.h5 -o out.h5 --plot out.jpg", 2, ".png")
        self.refused("build missing.h5 -o out.png --plot ./out.png", 2, "--plot")
        self.refused("export missing.h5 -o out.xyz", 2, ".graphml")
