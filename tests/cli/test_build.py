"""`prm build`: what it stores and what it tells."""

import os
import pty
import signal

import h5py
import numpy as np
from support import PrmTest, devices, door_map, has_gpu, scattered_map, wait_until


class Build(PrmTest):
    def write_drone_map(self, name, free, indexing):
        """`free` is indexed [x, y, z]. MATLAB stores an array with its axes reversed."""
        axes = [0.3 * np.arange(size) for size in free.shape]
        grids = np.meshgrid(*axes, indexing=indexing)
        array = free if indexing == "ij" else free.swapaxes(0, 1)
        positions = np.stack([grid.ravel(order="F") for grid in grids])
        with h5py.File(self.path(name), "w", userblock_size=512) as file:
            for key, value in {"Map_Obs": array.T.astype(float), "PosMap": positions}.items():
                file.create_dataset(key, data=value).attrs["MATLAB_class"] = np.bytes_("double")
        with self.path(name).open("r+b") as file:
            file.write(b"MATLAB 7.3 MAT-file".ljust(116) + bytes(8) + b"\x00\x02IM")

    def test_three_points_in_an_empty_drone_map(self):
        self.write("nodes.csv", "0,0,0\n0.9,0,0\n0.9,1.2,0\n")
        for indexing in ("ij", "xy"):
            self.write_drone_map("map.mat", np.ones((4, 6, 2), bool), indexing)
            self.prm("build map.mat -o out.h5 --nodes-from nodes.csv --steps")
            stored = self.datasets("out.h5")
            upper = np.triu_indices(3, 1)
            np.testing.assert_allclose(stored["D"][upper], [0.9, 1.5, 1.2], rtol=1e-6)
            np.testing.assert_equal(stored["steps"][upper], [4, 5, 5])
            np.testing.assert_allclose(stored["nodes"][2], [0.9, 1.2, 0], atol=1e-9)
            self.assertFalse(stored["N"].any())

    def test_json_tells_what_the_file_holds(self):
        self.write_map("map.h5", scattered_map(1))
        summary = self.json("build map.h5 -o out.h5 --nodes 60 --seed 7")
        collisions = self.datasets("out.h5")["N"]
        self.assertEqual(collisions.shape, (60, 60))
        self.assertEqual(summary["nodes"], 60)
        self.assertEqual(summary["edges"], (np.sum(collisions == 0) - 60) // 2)
        self.assertEqual(summary["settings"]["seed"], 7)
        self.assertEqual(summary["backend"], "cpu")

    def test_threads_and_memory_change_no_bit_but_the_seed_does(self):
        self.write_map("map.h5", scattered_map(2, (4, 30, 30)))
        self.prm("build map.h5 -o a.h5 --nodes 200 --threads 1")
        self.prm("build map.h5 -o b.h5 --nodes 200 --threads 3 --memory-limit 8M")
        self.prm("build map.h5 -o c.h5 --nodes 200 --seed 1")
        self.assert_same_datasets("a.h5", "b.h5")
        self.assertFalse(np.array_equal(*(self.datasets(n)["cells"] for n in ("a.h5", "c.h5"))))

    def test_connect_and_store_choose_the_datasets(self):
        self.write_map("map.h5", scattered_map(3))
        for flags, expected in {
            "": {"D"},
            "--connect knn:4": {"graph/data"},
            "--connect radius:5.5 --store both": {"D", "graph/data"},
            "--preset shortest": {"graph/data"},
        }.items():
            self.prm(f"build map.h5 -o out.h5 --nodes 50 {flags}")
            self.assertEqual(self.datasets("out.h5").keys() & {"D", "graph/data"}, expected, flags)

    def test_too_few_free_cells_give_them_all_and_a_warning(self):
        self.write_map("map.h5", [[0, 1, 0], [0, -1, 0]])
        self.assertIn("warning", self.prm("build map.h5 -o out.h5").stderr)
        self.assertEqual(len(self.datasets("out.h5")["cells"]), 4)
        self.assertEqual(self.json("build map.h5 -o out.h5 --unknown free")["nodes"], 5)

    def test_robot_size_and_spacing_shape_the_nodes(self):
        cells = np.zeros((5, 12, 12))
        cells[0] = 1
        self.write_map("map.h5", cells)
        for flags, lowest in {
            "--robot-radius 2": 3,
            "--robot-radius 2 --vertical-radius 1": 2,
        }.items():
            self.prm(f"build map.h5 -o out.h5 {flags}")
            self.assertEqual(self.datasets("out.h5")["cells"][:, 2].min(), lowest)
        self.prm("build map.h5 -o out.h5 --nodes 99 --min-spacing 3")
        distances = self.datasets("out.h5")["D"]
        self.assertGreaterEqual(distances[distances > 0].min(), 3)

    def test_summary_shows_lengths_order_and_what_cannot_be_reached(self):
        self.write_map("map.h5", door_map())
        self.write("stops.csv", "name,x,y\ndock,0,0\nfar,40,0\nwall,50,0\nnear,10,0\n")
        command = "build map.h5 -o out.h5 --nodes 30 --waypoints stops.csv"
        result = self.prm(command)
        self.assertIn("1 dock > 4 near > 2 far\n", result.stdout)
        self.assertRegex(result.stdout, r"1 dock +0\.0 +40\.0 +- +10\.0\n")
        self.assertRegex(result.stdout, "unreachable +3 wall")
        self.assertRegex(result.stderr, "warning.*wall")

        summary = self.json(command + " --closed-tour")
        self.assertEqual(summary["route_lengths"][0], [0, 40, None, 10])
        self.assertEqual((summary["tour"]["closed"], summary["tour"]["length"]), (True, 80))
        self.assertEqual(summary["waypoints"][2]["node"], -1)

    def test_keep_order_takes_the_stops_as_listed_also_after_an_update(self):
        self.write_map("map.h5", door_map())
        self.write("stops.csv", "0,0\n40,0\n50,0\n10,0\n30,0\n")
        built = self.json("build map.h5 -o out.h5 --nodes 30 --waypoints stops.csv --keep-order")
        self.assertEqual((built["tour"]["order"], built["tour"]["length"]), ([0, 1, 3, 4], 90))
        updated = self.json("update out.h5 -o new.h5 --block 9,-1,11,1")
        self.assertEqual(updated["tour"]["order"], [0, 1, 4])

    def test_given_nodes_get_waypoints_only_when_asked(self):
        self.write_map("map.h5", door_map(), waypoints=[[5, 5, 0]])
        self.write("nodes.csv", "9,9\n1,1\n")
        self.write("stops.csv", "7,7\n")
        for flags, xs in {"": [9, 1], "--waypoints stops.csv": [9, 1, 7]}.items():
            self.prm(f"build map.h5 -o out.h5 --nodes-from nodes.csv {flags}")
            self.assertEqual(list(self.datasets("out.h5")["cells"][:, 0]), xs)

    def test_profile_and_verify_show_the_stages(self):
        self.write_map("map.h5", scattered_map(4))
        command = "build map.h5 -o out.h5 --nodes 80 --profile --verify"
        text = self.prm(command).stdout
        self.assertRegex(text, r"\nread +[\d.]+ m?s +2000 cells +[\d.]+ \w? ?cells/s\n")
        self.assertRegex(text, r"stage +cpu +plain walk\n")
        self.assertRegex(text, r"\nedges [^*\n]*s \*[^*\n]*\n")
        summary = self.json(command)
        stages = {stage["stage"] for stage in summary["profile"]}
        self.assertLessEqual({"read", "structure", "sample", "edges", "write"}, stages)
        self.assertGreaterEqual(summary["verification"]["values_compared"], 2 * 80 * 80)

    def test_quiet_and_verbose(self):
        self.write_map("map.h5", scattered_map(5))
        command = "build map.h5 -o out.h5 --nodes 20"
        quiet = self.prm(f"--quiet {command}")
        self.assertEqual((quiet.stdout, quiet.stderr), ("", ""))
        self.assertEqual(self.json(f"{command} -q")["nodes"], 20)
        self.assertRegex(self.prm(command).stderr, r"\Aprm: info: using the CPU: .*\n\Z")
        self.assertIn("read map.h5", self.prm(f"{command} --verbose").stderr)

    def test_a_terminal_gets_a_progress_bar_that_is_erased(self):
        self.write_map("map.h5", scattered_map(6, (220, 220)))
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        process = self.start(
            "build map.h5 -o out.h5 --nodes 40000 --sampler uniform --store graph"
            " --threads 1 --backend cpu",
            stderr=terminal,
        )
        shown = bytearray()

        def shows(text):
            shown.extend(os.read(screen, 4096))
            return text in shown

        wait_until(lambda: shows(b"%"))
        process.send_signal(signal.SIGINT)
        self.end(process, 130)
        wait_until(lambda: shows(b"\n"))
        self.assertRegex(shown.decode(), r"edges \[[#.]{30}\] +\d+%\x1b\[K\r\x1b\[Kprm: error")

    def test_only_a_build_that_may_use_the_gpu_loads_its_driver(self):
        if devices()["cuda_build"] == "no CUDA":
            self.skipTest("built without CUDA")
        self.write_map("map.h5", scattered_map(7))
        for command, loads in {
            "build map.h5 -o out.h5 --nodes 9": True,
            "build map.h5 -o out.h5 --nodes 9 --backend cpu --verify": False,
            "plan out.h5 --queries -": False,
            "verify out.h5": False,
            "info map.h5": False,
            "--version": False,
        }.items():
            log = self.prm(command, env={"LD_DEBUG": "libs"}).stderr
            self.assertEqual("libcuda.so" in log, loads, command)

    def test_the_gpu_gives_the_bits_of_the_cpu(self):
        if not has_gpu():
            self.skipTest("no GPU")
        self.write_map("map.h5", scattered_map(8, (6, 60, 70)))
        command = "build map.h5 --nodes 700 --steps --store both"
        self.prm(f"{command} -o cpu.h5 --backend cpu")
        for flags in ("", "--backend cuda --mapped-memory", "--verify"):
            summary = self.json(f"{command} -o gpu.h5 {flags}", env={})
            self.assertEqual(summary["backend"], "cuda")
            self.assert_same_datasets("cpu.h5", "gpu.h5")
        self.assertEqual(summary["verification"]["against"], "cpu")
