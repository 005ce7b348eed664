"""Maps as other programs write them: read rightly, or with a word about what is doubtful."""

import json
import os
import struct
import zipfile

import h5py
import numpy as np
from PIL import Image
from scipy.io import savemat
from support import PrmTest, scattered_map

ROS = {"image": "m.pgm", "resolution": 0.1, "origin": "[1, 2, 0]"}
THRESHOLDS = {"occupied_thresh": 0.65, "free_thresh": 0.196}


class FormatTest(PrmTest):
    def read(self, arguments):
        """The cells; the log and the geometry are kept."""
        self.log = self.prm(f"convert {arguments} -o out.h5").stderr
        with h5py.File(self.path("out.h5")) as file:
            grid = file["occupancy"]
            self.resolution, self.origin = (list(grid.attrs[k]) for k in ("resolution", "origin"))
            return grid[()].squeeze().tolist()


class Arrays(FormatTest):
    def test_log_odds_get_a_warning_whose_advice_works(self):
        np.save(self.path("m.npy"), [[-2.0, 0], [3.5, -0.4]])
        self.read("m.npy")
        self.assertIn("log-odds, give --threshold -0.01", self.log)
        self.assertEqual(self.read("m.npy --threshold -0.01"), [[0, 1], [1, 0]])
        self.assertNotIn("warning", self.log)

    def test_probabilities_of_one_half_get_a_warning(self):
        savemat(self.path("m.mat"), {"A": [[0.001, 0.5], [0.999, 0.5]]})
        self.read("m.mat --threshold 0.65")
        self.assertIn("2 cells are exactly 0.5", self.log)
        self.assertEqual(self.read("m.mat --threshold 0.49"), [[0, 1], [1, 1]])
        self.assertNotIn("warning", self.log)

    def test_the_matlab_recipe_keeps_unknown_cells_and_the_geometry(self):
        cells = [[0, -1], [1, 0]]
        savemat(self.path("m.mat"), {"A": cells, "Resolution": 20, "GridLocationInWorld": [3, -4]})
        self.assertEqual(self.read("m.mat"), cells)
        self.assertEqual((self.resolution[0], self.origin[:2]), (0.05, [3, -4]))
        self.assertNotIn("warning", self.log)

    def test_a_stack_of_maps_gets_a_warning(self):
        for shape in ((10000, 8, 8), (8, 8, 10000), (8, 1, 16, 20), (8, 16, 20, 1), (16, 40, 40)):
            np.save(self.path("m.npy"), np.zeros(shape, bool))
            self.assertEqual("stack of" in self.prm("info m.npy").stderr, shape[0] != 16, shape)
        np.save(self.path("m.npy"), np.zeros((100, 8, 8), bool))
        self.assertNotIn("stack of", self.prm("info m.npy --axes zyx").stderr)

    def test_an_npz_gives_its_only_array_or_the_one_named(self):
        cells = scattered_map(1, (300, 400))
        for save in (np.savez, np.savez_compressed):
            save(self.path("m.npz"), note="text", size=0.1, grid=np.asfortranarray(cells))
            self.assertEqual(self.read("m.npz"), cells.tolist())
            save(self.path("m.npz"), walls=cells, floor=1 - cells)
            self.refused("info m.npz", 3, "walls", "floor", "--dataset")
            self.assertEqual(self.read("m.npz --dataset floor"), (1 - cells).tolist())
            whole = self.path("m.npz").read_bytes()
            for damaged in (whole[:-30], whole[:900] + bytes([whole[900] ^ 1]) + whole[901:]):
                self.path("m.npz").write_bytes(damaged)
                self.refused("info m.npz --dataset walls", 3, "damaged")

    def test_movingai_letters(self):
        self.write("m.map", "type octile\nheight 2\nwidth 4\nmap\n.GSE\n@OTW\n")
        self.assertEqual(self.read("m.map"), [[0] * 4, [1] * 4])
        self.assertNotIn("warning", self.log)
        self.write("m.map", "type octile\nheight 1\nwidth 2\nmap\n.Q\n")
        self.assertEqual(self.read("m.map"), [0, 1])
        self.assertIn("'Q'", self.log)

    def test_a_newer_hdf5_format_is_not_called_damage(self):
        self.write_map("m.h5", np.zeros((3, 4)))
        whole = bytearray(self.path("m.h5").read_bytes())
        whole[8] = 9  # The superblock's version.
        self.path("m.h5").write_bytes(whole)
        self.refused("info m.h5", 3, "newer than this HDF5 library", "libver")


class NetCdf(FormatTest):
    def save(self, cells, axes=None, units="m", **attributes):
        with h5py.File(self.path("m.nc"), "w") as file:
            grid = file.create_dataset("occ", data=cells)
            grid.attrs.update(attributes)
            for dimension, (name, centres) in zip(grid.dims, (axes or {}).items(), strict=False):
                file[name] = centres
                file[name].attrs["units"] = units
                file[name].make_scale(name)
                dimension.attach_scale(file[name])

    def test_cells_without_a_value_are_unknown(self):
        for attribute in ({"_FillValue": 0}, {"missing_value": [7, 0]}, {"valid_range": [1, 2]}):
            self.save(np.int8([[0, 1], [2, 0]]), **attribute)
            self.assertEqual(self.read("m.nc --threshold 1"), [[-1, 0], [1, -1]])

    def test_values_are_unpacked_before_the_threshold(self):
        self.save(np.uint8([[100, 35], [255, 36]]), _FillValue=255, scale_factor=np.float32(0.01))
        self.assertEqual(self.read("m.nc --threshold 0.35"), [[1, 0], [-1, 1]])
        self.save(np.int8([[-100, 100], [-100, 0]]), scale_factor=0.005, add_offset=0.5)
        self.assertEqual(self.read("m.nc"), [[0, 1], [0, 1]])
        self.save(np.int8([[-56, 0], [0, 0]]), _Unsigned="true")
        self.assertEqual(self.read("m.nc"), [[1, 0], [0, 0]])

    def test_coordinates_give_order_direction_resolution_and_origin(self):
        cells = scattered_map(2, (4, 6))
        x, y = 10.25 + 0.5 * np.arange(6), np.float32(0.05 + 0.1 * np.arange(4))
        for stored, axes, units in (
            (cells[::-1], {"y": y[::-1], "x": x}, "m"),
            (cells.T[::-1], {"easting": x[::-1], "northing": y}, "metres"),
            (cells[None, None], {"time": [7], "z": [0], "y": y * 100, "x": x * 100}, "cm"),
        ):
            self.save(stored, axes, units)
            self.assertEqual(self.read("m.nc"), cells.tolist())
            self.assertEqual((self.resolution[:2], self.origin[:2]), ([0.5, 0.1], [10, 0]))

    def test_coordinates_that_are_no_grid_in_metres_are_told(self):
        self.save(np.eye(3), {"y": [0, 1, 2], "x": [0, 1, 5]})
        self.refused("info m.nc", 3, "not evenly spaced", "--resolution")
        self.assertEqual(self.read("m.nc --resolution 1"), np.eye(3).tolist())
        self.save(np.eye(3), {"lat": [2, 1, 0], "lon": [0, 1, 2]}, "degrees")
        self.assertEqual(self.read("m.nc"), np.eye(3)[::-1].tolist())
        self.assertIn("no length", self.log)


class Ros(FormatTest):
    def save(self, thresholds=THRESHOLDS, **keys):
        self.write("m.pgm", "P2 3 1 255\n0 230 255\n")
        self.write("m.yaml", "".join(f"{k}: {v}\n" for k, v in (ROS | thresholds | keys).items()))

    def test_jpeg_is_read_as_libjpeg_decodes_it(self):
        self.save(image="m.jpg")
        noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (30, 41), np.uint8))
        for mode, progressive in (("L", False), ("RGB", True)):
            noise.convert(mode).save(self.path("m.jpg"), progressive=progressive)
            with Image.open(self.path("m.jpg")) as image:
                image.save(self.path("m.png"))
            self.assertEqual(self.read("m.yaml"), self.read("m.png --resolution 1"))
            self.path("m.jpg").write_bytes(self.path("m.jpg").read_bytes()[:-100])
            self.refused("info m.yaml", 3, "m.jpg", "truncated")

    def test_a_git_lfs_pointer_is_named_wherever_it_stands(self):
        self.save(image="lfs.png")
        self.write("lfs.png", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")
        for arguments in ("m.yaml", "lfs.png", "m.pgm --resolution 1 --waypoints lfs.png"):
            self.refused(f"convert {arguments} -o out.h5", 3, "lfs.png", "git lfs pull")

    def test_an_override_mends_what_it_replaces(self):
        for keys, flags in (
            ({"origin": "[0,0, 0.0, 0.0]"}, "--origin 1,2"),
            ({"origin": "[nan, nan, 0]"}, "--origin 1,2"),
            ({"resolution": "fine"}, "--resolution 0.1"),
            ({"free_thresh": 20}, "--threshold 0.5"),
        ):
            self.save(**keys)
            self.refused("info m.yaml", 3)
            self.assertEqual(self.read(f"m.yaml {flags}"), [1, 0, 0])
            self.assertEqual((self.resolution[0], self.origin[:2]), (0.1, [1, 2]))

    def test_a_yaw_that_is_no_number_is_zero(self):
        for yaw in ("-nan", "nan", ".NaN"):
            self.save(origin=f"[1, 2, {yaw}]")
            result = self.prm("info m.yaml --json")
            self.assertEqual(json.loads(result.stdout)["yaw"], 0)
            self.assertIn("warning: the map's yaw", result.stderr)

    def test_a_default_threshold_gives_way_to_the_stated_one(self):
        self.save({"occupied_thresh": 0.05})
        self.assertEqual(self.read("m.yaml"), [1, 1, 0])
        self.assertIn("no free_thresh", self.log)
        self.save({"free_thresh": 0.9})
        self.assertEqual(self.read("m.yaml"), [1, 0, 0])

    def test_colours_that_nav2_classes_differently_get_a_warning(self):
        self.save(image="m.png")
        for colour, differs in (((255, 150, 255), True), ((255, 250, 240), False)):
            Image.new("RGB", (2, 1), colour).save(self.path("m.png"))
            self.assertEqual(self.read("m.yaml"), [0, 0])
            self.assertEqual("luma" in self.log, differs)

    def test_a_non_breaking_space_is_named(self):
        self.save(negate=0)
        text = self.path("m.yaml").read_text()
        for key in ("image:", "origin:", "negate:"):
            self.write("m.yaml", text.replace(key + " ", key + "\u00a0"))
            self.refused("info m.yaml", 3, "non-breaking space")


class Memory(PrmTest):
    def refused_unread(self, command, *words):
        """Exit status 5, with far less memory than the file declares."""
        process = self.start(command)
        log = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(os.waitstatus_to_exitcode(status), 5, log)
        self.assertLess(usage.ru_maxrss, 400 << 10, command)
        for word in words:
            self.assertIn(word, log)

    def test_a_map_past_the_limit_is_refused_from_its_header(self):
        side = 65536
        for name, shape in (("occupancy", (2, side, side)), ("Map_Obs", (side, side))):
            with h5py.File(self.path(f"{name}.h5"), "w") as file:
                file.create_dataset(name, shape, "i1", chunks=True)
        with self.path("m.npy").open("wb") as file:
            header = {"descr": "|i1", "fortran_order": False, "shape": (side, side)}
            np.lib.format.write_array_header_1_0(file, header)
        with zipfile.ZipFile(self.path("m.npz"), "w") as archive:
            archive.write(self.path("m.npy"), "m.npy")
        self.write("m.pgm", f"P5 {side} {side} 255\n")
        self.write("m.3dmap", f"voxel {side} {side} 2\n")
        self.path("m.bmp").write_bytes(
            b"BM" + struct.pack("<4I2i2H24x", 0, 0, 54, 40, side, side, 1, 8)
        )
        Image.new("L", (257, 257)).save(self.path("m.jpg"))
        jpeg = self.path("m.jpg").read_bytes()
        self.path("m.jpg").write_bytes(jpeg.replace(b"\x08\x01\x01\x01\x01", b"\x08\xf0\0\xf0\0"))
        for path in sorted(self.folder.iterdir()):
            flags = "--axes zyx --resolution 1 --memory-limit 256M"
            self.refused_unread(f"build {path.name} -o out.h5 {flags}", "raise --memory-limit")
        self.prm("batch occupancy.h5 --out-dir out --memory-limit 256M", 1)
        self.assertIn("reading it needs", next(self.path("out").glob("*.jsonl")).read_text())

    def test_a_text_file_past_its_limit_is_refused_from_its_size(self):
        self.write_map("map.h5", np.zeros((3, 4)))
        self.write("huge", "type octile\nheight 1\nwidth 1\nmap\n")
        os.truncate(self.path("huge"), 3 << 30)
        self.write("table", "1,1\n")
        os.truncate(self.path("table"), 3 << 30)
        for arguments in ("huge", "map.h5 --waypoints table", "map.h5 --nodes-from table"):
            self.refused_unread(f"build {arguments} -o out.h5", "limit of 2.0 GiB")

    def test_a_file_of_points_is_refused_by_the_limit_of_its_format(self):
        self.write_map("map.h5", np.zeros((3, 4)))
        for endings, mebibytes in (("yaml YML", 32), ("json geojson kml gpx plan", 256)):
            for name in (f"points.{ending}" for ending in endings.split()):
                self.write(name, "")
                os.truncate(self.path(name), (mebibytes << 20) + 1)
                self.refused_unread(f"build map.h5 --waypoints {name} -o out.h5", f"of {mebibytes}")
