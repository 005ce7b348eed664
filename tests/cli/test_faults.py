"""Signals, full disks, read-only folders and closed pipes never damage an earlier output."""

import os
import resource
import signal
import subprocess

import numpy as np
from support import PrmTest, scattered_map, wait_until

LONG_BUILD = "build map.h5 -o out.h5 --nodes 8000 --threads 1"


class Faults(PrmTest):
    def setUp(self):
        super().setUp()
        self.write_map("map.h5", scattered_map(1, (150, 150)))
        self.prm("build map.h5 -o out.h5 --nodes 200")
        self.before = self.files()

    def start_writing(self):
        def has_written():
            try:
                return any(path.stat().st_size > 0 for path in self.temporaries())
            except FileNotFoundError:
                return False

        process = self.start(LONG_BUILD)
        wait_until(has_written)
        return process

    def test_a_signal_stops_a_build_and_leaves_nothing(self):
        for stop in (signal.SIGINT, signal.SIGTERM):
            process = self.start_writing()
            process.send_signal(stop)
            self.assertIn("stopped", self.end(process, 128 + stop).stderr)
            self.assertEqual(self.files(), self.before)

    def test_a_signal_stops_every_command_that_is_stuck_on_its_input(self):
        stuck = []
        for i, command in enumerate(
            ("build -o out.h5", "plan --queries -", "convert -o out.h5", "export -o out.csv")
            + ("render -o out.png", "info", "verify", "devices --config")
        ):
            self.write(f"{i}.h5", "")
            stuck.append((self.stall(f"{i}.h5"), self.start(f"{command} {i}.h5")))
        for stall, process in stuck:
            wait_until(stall.has_caught_someone)
            process.terminate()
        for _, process in stuck:
            self.end(process, 143)
        self.assertEqual(self.temporaries(), [])

    def test_a_signal_stops_the_wait_for_a_query(self):
        process = self.start("plan out.h5 --queries - -o routes.csv")
        print("1,1,2,2", file=process.stdin, flush=True)
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        self.assertIn("stopped", process.stderr.read())
        self.end(process, 130)
        self.assertEqual(self.files(), self.before)

    def test_a_killed_build_leaves_the_old_file_and_the_next_tidies_up(self):
        process = self.start_writing()
        process.kill()
        self.end(process, -signal.SIGKILL)
        self.assertEqual(self.files()["out.h5"], self.before["out.h5"])
        self.prm("build map.h5 -o out.h5 --nodes 200")
        self.assertEqual(self.files(), self.before)

    def test_a_write_that_fails_half_way(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

        for command in (
            "build map.h5 -o out.h5 --nodes 100",
            "convert map.h5 -o out.h5",
            "export out.h5 -o out.mat",
            "render map.h5 -o out.png --size 300",
        ):
            with self.subTest(command):
                self.refused(command, 1, "out.", preexec_fn=limit_files)

    def test_a_full_disk(self):
        self.path("disk").mkdir()
        script = 'mount -t tmpfs -o size=16k none disk && "$@"; status=$?; ls -A disk; exit $status'
        small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
        probe = subprocess.run([*small_disk, "true"], cwd=self.folder, capture_output=True)
        if probe.returncode != 0:
            self.skipTest("cannot mount a small file system")
        self.write_map("big.h5", np.random.default_rng(0).integers(0, 2, (600, 600)))
        self.refused("build map.h5 -o disk/out.h5", 5, "disk", before=small_disk)
        self.refused("convert big.h5 -o disk/out.h5", 1, "disk/out.h5", before=small_disk)
        self.refused("export out.h5 -o disk/out.graphml", 1, "disk is full", before=small_disk)

    def test_a_read_only_folder(self):
        self.write("locked/out.h5", "an earlier output")
        with self.read_only("locked") as options:
            self.refused("build map.h5 -o locked/out.h5", 1, "read-only", **options)
            self.refused("export out.h5 -o locked/out.csv", 1, "read-only", **options)

    def test_results_that_nobody_can_read(self):
        reading, writing = os.pipe()
        os.close(reading)
        with open(writing, "w") as closed_pipe, open("/dev/full", "w") as full:
            for stdout in (closed_pipe, full):
                self.refused("info out.h5", 1, "standard output", stdout=stdout)
                self.refused("plan out.h5 --queries -", 1, "output", stdout=stdout, stdin="1,1,2,2")
            self.prm("build map.h5 -o new.h5 --nodes 200", stderr=closed_pipe)
        self.assert_same_datasets("new.h5", "out.h5")

    def test_logs_do_not_end_up_in_the_output_when_standard_error_is_closed(self):
        self.write("stops.csv", "-9,-9\n")
        command = "build map.h5 --nodes 20 --waypoints stops.csv --backend cpu -o"
        self.assertIn("warning", self.prm(f"{command} open.h5").stderr)
        self.prm(f"{command} closed.h5", preexec_fn=lambda: os.close(2))
        self.assertEqual(self.path("closed.h5").read_bytes(), self.path("open.h5").read_bytes())
