"""MAT files, read back with SciPy, h5py and Octave."""

import shutil
import subprocess
import unittest

import h5py
import numpy as np
import scipy.io
from harness import NAMES, WAYPOINTS, Case, free_pairs, stored_routes, two_rooms
from numpy.testing import assert_allclose, assert_array_equal


def load_v7(path):
    variables = scipy.io.loadmat(path, mat_dtype=True)
    variables["waypoint_names"] = ["".join(name) for name in variables["waypoint_names"].flat]
    return variables


def load_v73(path):
    """As the format prescribes: axes reversed, cells by reference, empty arrays as their size."""
    classes = {"double": "f8", "single": "f4", "logical": "?", "char": "u2", "cell": "O"}

    def value(dataset):
        name = dataset.attrs["MATLAB_class"].decode()
        kind = np.dtype(classes.get(name, name))
        if "MATLAB_empty" in dataset.attrs:
            return np.empty(dataset[...], kind)
        if name == "cell":
            return np.frompyfunc(lambda link: value(file[link]), 1, 1)(dataset[...].T)
        assert dataset.dtype == ("u1" if name == "logical" else kind)
        return dataset[...].T.astype(kind)

    header = path.read_bytes()[:128]
    assert header.startswith(b"MATLAB 7.3 MAT-file") and header.endswith(b"\x00\x02IM")
    with h5py.File(path) as file:
        variables = {name: value(file[name]) for name in file if name != "#refs#"}
    names = variables["waypoint_names"].flat
    variables["waypoint_names"] = [name.tobytes().decode("utf-16-le") for name in names]
    return variables


class Mat(Case):
    def both_versions(self):
        self.prm("roadmap.h5", "v73.mat", program="PRM_EXPORT_V73")
        return load_v7(self.export("v7.mat")), load_v73(self.folder / "v73.mat")

    def check_edges(self, mat, roadmap):
        a, b = free_pairs(roadmap).T
        assert_array_equal(mat["positions"], roadmap["nodes"])
        assert_array_equal(mat["edges"], np.c_[a, b] + 1)
        lengths = np.linalg.norm(roadmap["nodes"][a] - roadmap["nodes"][b], axis=1)
        assert_allclose(mat["edge_lengths"], lengths[:, None], rtol=1e-6)

    def test_every_variable(self):
        roadmap = self.build_rooms("--steps")
        for mat in self.both_versions():
            for name, kind in {"D": "f4", "N": "?", "steps": "u4"}.items():
                assert_array_equal(mat[name], roadmap[name])
                self.assertEqual(mat[name].dtype, kind)
            self.check_edges(mat, roadmap)
            assert_array_equal(mat["waypoints"][:, :2], WAYPOINTS)
            self.assertEqual(mat["waypoint_names"], NAMES)
            assert_array_equal(mat["waypoint_nodes"][:, 0], roadmap["waypoints/node"] + 1)
            assert_array_equal(mat["waypoint_lengths"], roadmap["routes/length"])
            for (i, j), points in stored_routes(roadmap).items():
                assert_array_equal(mat["routes"][i, j], points)
                assert_array_equal(mat["routes"][j, i], points[::-1])
            tour = roadmap["routes/tour"]
            assert_array_equal(mat["order"], [tour + 1])
            assert_allclose(mat["tour_length"], roadmap["routes/length"][tour[:-1], tour[1:]].sum())
            assert_array_equal(mat["tour_closed"], [[False]])

    def test_variables_of_several_parts(self):
        self.write_map(np.zeros((30, 40), np.int8))
        roadmap = self.build("--nodes", 800)
        for mat in self.both_versions():
            assert_array_equal(mat["D"], roadmap["D"])
            self.check_edges(mat, roadmap)

    def test_a_graph_of_one_node(self):
        self.write_map(two_rooms())
        roadmap = self.build("--nodes", 1, "--store", "graph")
        for mat in self.both_versions():
            self.check_edges(mat, roadmap)
            self.assertNotIn("D", mat)
            self.assertEqual(mat["routes"].shape, (0, 0))

    def test_node_indexes_the_users_own_array(self):
        x, y, z = np.arange(7) * 0.3, np.arange(5)[::-1] * 0.3, np.arange(3) * 0.3
        for indexing in ["ij", "xy"]:
            grids = np.meshgrid(x, y, z, indexing=indexing)
            places = np.stack([grid.ravel("F") for grid in grids], axis=1)
            free = np.random.default_rng(1).random(grids[0].shape) < 0.7
            scipy.io.savemat(self.folder / "map.mat", {"Map_Obs": free * 1.0, "PosMap": places})
            self.build("--nodes", 30, source="map.mat")
            mat = load_v7(self.export("out.mat"))
            index = mat["node"][:, 0].astype(int) - 1
            self.assertTrue(free.ravel("F")[index].all())
            assert_allclose(places[index], mat["positions"], atol=1e-9)

    @unittest.skipUnless(shutil.which("octave-cli"), "Octave is not installed")
    def test_octave_loads_it(self):
        roadmap = self.build_rooms()
        self.export("out.mat")
        script = """load out.mat; printf('%s\\n', class(D), class(N), waypoint_names{3});
                    printf('%d\\n', nnz(N), D(edges(1, 1), edges(1, 2)) == edge_lengths(1));
                    printf('%g\\n', routes{2, 1}(1, 1))"""
        command = ["octave-cli", "--norc", "--no-history", "--eval", script]
        printed = subprocess.check_output(command, cwd=self.folder, encoding="utf-8")
        expected = ["single", "logical", NAMES[2], roadmap["N"].sum(), 1, WAYPOINTS[1][0]]
        self.assertEqual(printed.splitlines(), [str(value) for value in expected])


if __name__ == "__main__":
    unittest.main()
