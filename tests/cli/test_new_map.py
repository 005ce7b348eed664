"""`update --map` and `plan --map` read a map as the roadmap's own was read."""

import h5py
import numpy as np
from scipy.io import savemat
from support import PrmTest, scattered_map

CELLS = scattered_map(3, (30, 30))


class NewMap(PrmTest):
    def checksum(self, command):
        return self.json(command)["map_checksum"]

    def test_every_option_of_reading_is_inherited(self):
        def numpy(name, cells):
            np.save(self.path(name), cells)

        def picture(name, cells):
            self.path(name).write_bytes(b"P5 30 30 255\n" + np.uint8(cells).tobytes())

        def matlab(name, cells):
            savemat(self.path(name), {"a": cells, "b": np.eye(30)})

        def hdf5(name, cells):
            with h5py.File(self.path(name), "w") as file:
                file["occupancy"], file["a --axes yx"] = np.eye(30), cells

        for write, name, (free, blocked), options in [
            (numpy, "m.npy", (0, 1), "--axes xy"),
            (numpy, "m.npy", (255, 0), "--free-value 255 --resolution 0.1,0.2 --origin -3,4"),
            (numpy, "m.npy", (0.2, 0.9), "--threshold 0.5 --anchor 47.25,8.5,400"),
            (numpy, "m.npy", (0, 1), "--origin 500000,5000000 --crs EPSG:32632"),
            (picture, "m.pgm", (0, 255), "--free-value 0 --resolution 0.05"),
            (matlab, "m.mat", (0, 1), "--dataset a --axes xy"),
            (hdf5, "m.h5", (0, 1), "--dataset 'a --axes yx' --axes xy"),
        ]:
            with self.subTest(options):
                write(name, np.where(CELLS, blocked, free))
                self.prm(f"build {name} -o old.h5 --nodes 9 {options}")
                self.prm(f"plan old.h5 --map {name} --queries -", stdin="")
                write(name, np.where(CELLS[::-1], blocked, free))
                expected = self.checksum(f"info {name} {options}")
                self.assertEqual(self.checksum(f"update old.h5 -o new.h5 --map {name}"), expected)
                self.assertEqual(self.checksum(f"update new.h5 -o last.h5 --map {name}"), expected)

    def test_a_given_option_wins_and_is_inherited_in_turn(self):
        np.save(self.path("old.npy"), 1 - CELLS.T)
        np.save(self.path("new.npy"), CELLS.T)
        expected = self.checksum("build old.npy -o a.h5 --nodes 9 --axes xy --free-value 1")
        self.assertEqual(self.checksum("update a.h5 -o b.h5 --map new.npy --threshold 0"), expected)
        self.assertEqual(self.checksum("update b.h5 -o c.h5 --map new.npy"), expected)

    def test_a_converted_map_is_not_turned_twice(self):
        np.save(self.path("map.npy"), 1 - CELLS)
        reading = "map.npy --axes xy --free-value 1"
        expected = self.checksum(f"build {reading} -o a.h5 --nodes 9")
        self.prm(f"convert {reading} -o map.h5")
        self.assertIn("--axes xy", self.prm("update a.h5 -o b.h5 --map map.h5").stderr)
        self.assertEqual(self.checksum("info b.h5"), expected)
        self.assertEqual(self.checksum("update b.h5 -o c.h5 --map map.npy"), expected)

    def test_a_batch_remembers_the_options_and_the_source(self):
        savemat(self.path("map.mat"), {"a": CELLS})
        self.prm("batch map.mat --out-dir out --nodes 9 --axes xy")
        updated = self.checksum("update out/map.h5 -o a.h5 --map map.mat")
        self.assertEqual(updated, self.checksum("info map.mat --axes xy"))
        self.refused("export out/map.h5 -o map.mat", 2, "map.mat is a source")
