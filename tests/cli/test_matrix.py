"""`prm matrix`, and `build --snap`."""

import json
import os

import h5py
import numpy as np
import scipy.io
from support import PrmTest, door_map, has_gpu

POINTS = [(10, 10), (90, 10), (50, 0), (13, 14), (-7, 0)]


class Matrix(PrmTest):
    def setUp(self):
        super().setUp()
        self.write_map("map.h5", door_map())
        self.prm("build map.h5 -o roadmap.h5 --nodes 20")
        self.write("points.csv", "".join(f"{x},{y}\n" for x, y in POINTS))
        self.write("targets.csv", "x,y\n90,10\n10,10\n")

    def planned(self, targets, flags=""):
        lines = "".join(f"{x},{y},{u},{v}\n" for x, y in POINTS for u, v in targets)
        answers = self.prm(f"plan roadmap.h5 --queries - --json {flags}", stdin=lines).stdout
        lengths = [json.loads(line)["length"] for line in answers.splitlines()]
        return np.reshape([np.inf if m is None else m for m in lengths], (len(POINTS), -1))

    def test_every_format_has_a_row_per_point_and_a_column_per_target(self):
        readers = {
            "a.npy": np.load,
            "a.csv": lambda path: np.loadtxt(path, np.float32, delimiter=","),
            "a.mat": lambda path: scipy.io.loadmat(path)["lengths"],
            "a.h5": lambda path: self.datasets(path)["lengths"],
        }
        expected = self.planned([(90, 10), (10, 10)])
        for name, read in readers.items():
            command = f"matrix roadmap.h5 --points points.csv --targets targets.csv -o {name}"
            self.prm(command)
            self.assertEqual(self.json(command)["without_route"], 4, "replacing its own output")
            self.assertEqual(read(self.path(name)).dtype, np.float32)
            np.testing.assert_allclose(read(self.path(name)), expected, 1e-5)

    def test_a_mat_file_too_large_for_the_memory_is_written_in_parts(self):
        self.write("many.csv", "".join(f"{i % 49},{i // 49}\n" for i in range(1200)))
        self.write("most.csv", "".join(f"{i % 49 + 51},{i // 49}\n" for i in range(1000)))
        command = "matrix roadmap.h5 --points many.csv --targets most.csv"
        self.prm(f"{command} -o a.mat --memory-limit 8M")
        self.prm(f"{command} -o a.npy")
        with h5py.File(self.path("a.mat")) as file:
            np.testing.assert_equal(file["lengths"][()].T, np.load(self.path("a.npy")))

    def test_snapping_applies_to_rows_and_columns(self):
        self.prm("matrix roadmap.h5 --points points.csv -o a.npy --snap 1")
        lengths = np.load(self.path("a.npy"))
        np.testing.assert_allclose(lengths, self.planned(POINTS, "--snap 1"), 1e-5)
        self.assertEqual(list(lengths.diagonal()), [0, 0, 0, 0, np.inf])

    def test_refusals(self):
        self.refused("matrix roadmap.h5 -o a.npy", 2, "--points")
        self.refused("matrix roadmap.h5 --points points.csv -o a.txt", 2, "a.txt", ".npy")
        for source in ("points.csv", "map.h5", "roadmap.h5"):
            self.refused(f"matrix roadmap.h5 --points points.csv -o {source}", 2, source)
        self.write("many.csv", "1,1\n" * 50_001)
        self.refused("matrix roadmap.h5 --points many.csv -o a.npy", 5, "many.csv", "50000")
        self.refused("matrix roadmap.h5 --points points.csv -o a.npy --backend cuda", 5, "cuda")

    def test_the_gpu_gives_the_same_files(self):
        if not has_gpu():
            self.assertNotIn("PRM_REQUIRE_GPU", os.environ)
            self.skipTest("there is no GPU")
        self.write("trips.csv", "10,10,90,10\n1,1,2,2\n")
        for backend in ("cpu", "cuda"):
            for command in ("matrix --points points.csv", "plan --queries trips.csv"):
                name = f"{backend}-{command[:4]}.csv"
                self.prm(f"{command} roadmap.h5 -o {name} --backend {backend}", env={})
        files = self.files()
        for command in ("matr", "plan"):
            self.assertEqual(files[f"cpu-{command}.csv"], files[f"cuda-{command}.csv"])

    def test_build_snaps_a_waypoint_at_a_wall(self):
        self.write("stops.csv", "10,0\n49.6,0\n")
        command = "map.h5 --nodes 20 --waypoints stops.csv"
        self.prm(f"build {command} -o roadmap.h5")
        self.assertEqual(self.datasets("roadmap.h5")["waypoints/node"][1], -1)
        self.assertIn("moves by 0.6 m", self.prm(f"build {command} -o roadmap.h5 --snap 1").stderr)
        self.assertEqual(self.datasets("roadmap.h5")["routes/length"][0, 1], 39)
        self.prm("verify roadmap.h5")
        self.prm(f"batch {command} --out-dir out --snap 1")
        made = self.path("out/map.h5").stat().st_ino
        self.prm(f"batch {command} --out-dir out --snap 1 --resume")
        self.assertEqual(self.path("out/map.h5").stat().st_ino, made)
