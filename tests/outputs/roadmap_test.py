"""The roadmap file as docs/outputs.md describes it, and what happens when h5py alters one."""

import shutil
import struct
import unittest

import h5py
import numpy as np
import xxhash
from harness import NAMES, Case, two_rooms
from numpy.testing import assert_array_equal


def checksum(dataset):
    values = dataset[...]
    if values.dtype.kind == "S":
        return xxhash.xxh3_64_hexdigest(b"".join(text + b"\0" for text in values))
    return xxhash.xxh3_64_hexdigest(values.tobytes())


def root_checksum(file):
    data = b""
    for name, value in sorted(file.attrs.items()):
        if name == "checksum":
            continue
        data += name.encode() + b"\0"
        if isinstance(value, np.integer):
            data += b"i" + struct.pack("<q", value)
        elif isinstance(value, np.floating):
            data += b"f" + struct.pack("<d", value)
        else:
            data += b"s" + (value.encode() if isinstance(value, str) else value) + b"\0"
    return xxhash.xxh3_64_hexdigest(data)


def unpack(file, name):
    nx, ny, nz = file["map/extent"]
    changed = np.unpackbits(file[f"map/{name}/changed"][...].view("u1"), bitorder="little")
    words = np.zeros((nz * ny, (nx + 63) // 64), "u8")
    words.flat[np.flatnonzero(changed)] = file[f"map/{name}/changes"][...]
    rows = np.bitwise_xor.accumulate(words).view("u1")
    return np.unpackbits(rows, axis=1, count=nx, bitorder="little").reshape(nz, ny, nx)


def replace(file, path, **how):
    """Puts another dataset in its place, with the old one's checksum."""
    old = file[path].attrs["checksum"]
    del file[path]
    file.create_dataset(path, **how).attrs["checksum"] = old


def forge(file, path, values):
    """Changes a dataset, and every checksum to suit."""
    old = f"{path} {checksum(file[path])}"
    file[path][...] = values
    new = file[path].attrs["checksum"] = checksum(file[path])
    file.attrs["datasets"] = file.attrs["datasets"].decode().replace(old, f"{path} {new}")
    file.attrs["checksum"] = root_checksum(file)


def forge_attribute(file, name, value):
    file.attrs[name] = value
    file.attrs["checksum"] = root_checksum(file)


def swap_with_its_checksum(file):
    file["D"][0, 1] = 7
    file["D"].attrs["checksum"] = checksum(file["D"])


class RoadmapFile(Case):
    def setUp(self):
        super().setUp()
        self.datasets = self.build_rooms("--store", "both", "--steps")

    def test_it_is_as_documented(self):
        with h5py.File(self.folder / "roadmap.h5") as file:
            self.assertEqual(file.attrs["format"], b"prm-roadmap")
            self.assertEqual(file.attrs["checksum"].decode(), root_checksum(file))
            lines = [f"/{name} {checksum(file[name])}" for name in sorted(self.datasets)]
            self.assertEqual(file.attrs["datasets"].decode().splitlines(), lines)
            for name in self.datasets:
                self.assertEqual(file[name].attrs["checksum"].decode(), checksum(file[name]))
                self.assertIsNone(file[name].chunks)
            assert_array_equal(unpack(file, "occupied")[0], two_rooms() == 1)
            assert_array_equal(unpack(file, "unknown")[0], two_rooms() == -1)
            self.assertEqual([name.decode() for name in file["waypoints/name"]], NAMES)

    def export_after(self, change, status):
        shutil.copy(self.folder / "roadmap.h5", self.folder / "altered.h5")
        with h5py.File(self.folder / "altered.h5", "r+") as file:
            change(file)
        return self.prm("export", "altered.h5", "-o", "out.mat", status=status).stderr

    def test_a_change_to_any_dataset_is_refused(self):
        for name, values in self.datasets.items():
            altered = values.copy()
            altered.view("u1").flat[0] ^= 1
            message = self.export_after(lambda f, n=name, v=altered: f[n].write_direct(v), 3)
            self.assertIn(f"/{name} does not match its checksum", message)

    def test_other_changes_are_refused(self):
        huge = {"shape": (10**15,), "dtype": "i4", "chunks": (8,), "compression": "gzip"}
        nodes = self.datasets["nodes"]
        cases = [
            ("newer", lambda f: f.attrs.modify("format_version", 4), 3),
            ("not a roadmap", lambda f: f.attrs.pop("format"), 3),
            ("attributes do not match", lambda f: f.attrs.modify("passability_robot_radius", 1), 3),
            ("attributes do not match", lambda f: f.attrs.pop("seed"), 3),
            ("attributes do not match", lambda f: f.attrs.pop("checksum"), 3),
            ("/steps is missing", lambda f: f.pop("steps"), 3),
            ("not the dataset that was written", swap_with_its_checksum, 3),
            ("wrong type", lambda f: replace(f, "nodes", data=nodes.astype("f4")), 3),
            ("wrong shape", lambda f: replace(f, "nodes", data=nodes.T), 3),
            (
                "more values than the file can hold",
                lambda f: replace(f, "graph/indices", **huge),
                3,
            ),
            ("does not lie in /cells", lambda f: forge(f, "/nodes", nodes + 1), 3),
            ("map checksum", lambda f: forge(f, "/map/yaw", 1), 3),
            ("resolution", lambda f: forge(f, "/map/resolution", 0), 3),
            ("past the limit", lambda f: forge(f, "/map/extent", 10**5), 5),
            ("past the limit", lambda f: forge_attribute(f, "node_count", 2**40), 5),
        ]
        for expected, change, status in cases:
            with self.subTest(expected):
                (line,) = self.export_after(change, status).splitlines()
                self.assertIn("altered.h5", line)
                self.assertIn(expected, line)
                self.assertFalse((self.folder / "out.mat").exists())

    def test_a_compressed_copy_is_the_same_roadmap(self):
        how = {"data": self.datasets["D"], "compression": "gzip", "shuffle": True}
        self.export_after(lambda file: replace(file, "D", **how), 0)
        self.assertEqual((self.folder / "out.mat").read_bytes(), self.export("a.mat").read_bytes())


if __name__ == "__main__":
    unittest.main()
