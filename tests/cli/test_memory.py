"""The real peak of memory, against `--memory-limit`."""

import json
import re
import subprocess

import numpy as np
from support import EMULATOR, EXECUTABLE, PrmTest

MIB = 1 << 20
# A child starts with its parent's peak, so a small process stands between.
MEASURE = (
    "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, status, file=sys.stderr)"
)


class PeakMemory(PrmTest):
    def setUp(self):
        super().setUp()
        libraries = subprocess.run(["ldd", EXECUTABLE], capture_output=True, check=False).stdout
        if EMULATOR or b"san.so" in libraries:
            self.skipTest("an emulator's or a sanitizer's memory would count too")
        self.write_map("tiny.h5", [[0, 0]])
        self.program_bytes = 0
        self.program_bytes, _ = self.peak("build tiny.h5 -o tiny-roadmap.h5")

    def peak(self, command):
        """Bytes beyond those of the program itself, and the exit status."""
        process = self.start(command + " --threads 4", before=("/usr/bin/python3", "-c", MEASURE))
        kilobytes, status = self.end(process).stderr.split()[-2:]
        return int(kilobytes) * 1024 - self.program_bytes, int(status)

    def assert_limit_binds(self, command, limit, status=0):
        free, _ = self.peak(command)
        self.assertGreater(free, limit * MIB, "the job is too small to test the limit")
        limited, ending = self.peak(f"{command} --memory-limit {limit}M")
        self.assertEqual(ending, status)
        self.assertLess(limited, limit * MIB)

    def speckle(self):
        """A wall with a far door, between two waypoints."""
        cells = np.random.default_rng(0).random((8, 400, 400)) < 0.1
        cells[:, :-1, 200] = True
        cells[0, 0, [190, 210]] = False
        self.write_map("map.h5", cells, waypoints=[[190, 0, 0], [210, 0, 0]])

    def test_a_build_fits_in_the_limit_that_its_refusal_names(self):
        self.write_map("map.h5", np.tri(1000, k=-900, dtype=bool)[None].repeat(24, 0))
        for job in ("--nodes 4000", "--nodes 60000 --connect knn:8", "--robot-radius 2"):
            with self.subTest(job):
                command = f"build map.h5 -o roadmap.h5 {job} --memory-limit"
                limit = 12
                while (process := self.start(f"{command} {limit}M")).wait() == 5:
                    limit = int(re.search(r"--memory-limit (\d+)M", process.stderr.read())[1])
                peak, status = self.peak(f"{command} {limit}M")
                self.assertEqual(status, 0)
                self.assertTrue(limit * MIB / 4 < peak < limit * MIB, f"{peak} of {limit}M")

    def test_the_table_of_routes_gives_way_to_it(self):
        rng = np.random.default_rng(0)
        self.write_map("map.h5", rng.random((120, 120)) < 0.15)
        self.prm("build map.h5 -o roadmap.h5 --nodes 10")
        np.savetxt(self.path("trips.csv"), rng.integers(0, 120, (3000, 4)), "%d", ",")
        self.assert_limit_binds("plan roadmap.h5 --queries trips.csv", 16)
        np.savetxt(self.path("points.csv"), rng.integers(0, 120, (2500, 2)), "%d", ",")
        self.assert_limit_binds("matrix roadmap.h5 --points points.csv -o lengths.npy", 16)

    def test_a_list_of_curves_is_answered_in_parts(self):
        self.write_map("map.h5", np.zeros((20, 1000)))
        self.prm("build map.h5 -o roadmap.h5 --nodes 10")
        self.write("trips.csv", "2,2,990,15\n" * 300)
        command = "plan roadmap.h5 --queries trips.csv --smooth --json -o routes.csv"
        self.assert_limit_binds(command, 12)
        limited = self.path("routes.csv").read_text()
        self.prm(command)
        self.assertTrue(limited == self.path("routes.csv").read_text())
        self.assertTrue(limited.splitlines()[-1].startswith("300,ok,"))

    def test_curves_that_must_be_held_are_refused_if_they_do_not_fit(self):
        self.write_map("map.h5", np.zeros((20, 1000)))
        self.prm("build map.h5 -o roadmap.h5 --nodes 10")
        command = "plan roadmap.h5 --from 2,2 --to 990,15 --step 0.001 --memory-limit 12M"
        self.refused(command, 5, "--memory-limit", "--step")

    def test_lanes_fit_in_the_limit_that_their_refusal_names(self):
        self.write_map("map.h5", np.zeros((400, 400)))
        command = "build map.h5 -o roadmap.h5 --preset lanes --min-spacing 4 --memory-limit"
        log = self.prm(f"{command} 10M", 5).stderr
        limit = int(re.search(r"the lanes need .* --memory-limit (\d+)M", log)[1])
        peak, status = self.peak(f"{command} {limit}M")
        self.assertEqual(status, 0)
        self.assertTrue(limit * MIB / 2 < peak < limit * MIB, f"{peak} of {limit}M")

    def test_a_search_that_cannot_fit_is_refused_within_it(self):
        self.speckle()
        self.assert_limit_binds("build map.h5 -o roadmap.h5 --nodes 10", 24, status=5)

    def test_threads_that_search_side_by_side_share_it(self):
        self.speckle()
        self.write("node.csv", "190,0,0\n")
        self.prm("build map.h5 -o roadmap.h5 --nodes-from node.csv")
        self.write("trips.csv", "190,0,0,210,0,0\n" * 4)
        self.assert_limit_binds("plan roadmap.h5 --queries trips.csv", 120)

    def test_on_standard_input_a_refusal_costs_one_answer(self):
        self.write_map("map.h5", np.zeros((20, 1000)))
        self.prm("build map.h5 -o roadmap.h5 --nodes 10")
        command = "plan roadmap.h5 --queries - --json --step 0.001 --memory-limit 12M"
        answers = self.prm(command, stdin="2,2,990,15\n2,2,3,2\n")
        refused, answered = map(json.loads, answers.stdout.splitlines())
        self.assertEqual((refused["status"], answered["status"]), ("out_of_memory", "ok"))
        self.assertIn("--memory-limit", refused["message"])
