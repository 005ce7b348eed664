"""info, convert, export, render, verify, devices and the help."""

import ctypes
import re
import struct
from pathlib import Path

import h5py
import numpy as np
from support import PrmTest, door_map

COMMANDS = "build plan fleet batch convert export render info verify devices".split()
DOCS = Path(__file__).parents[2] / "docs"


def checksum_of(attributes):
    """The checksum of a roadmap's root attributes."""
    data = b""
    for name in sorted(attributes.keys() - {"checksum"}):
        value = attributes[name]
        data += name.encode() + b"\0"
        if isinstance(value, np.number):
            data += value.dtype.kind.encode() + value.tobytes()
        else:
            data += b"s" + (value if isinstance(value, bytes) else value.encode()) + b"\0"
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    xxh3.restype = ctypes.c_uint64
    return f"{xxh3(data, ctypes.c_size_t(len(data))):016x}"


class Commands(PrmTest):
    def build(self, flags=""):
        self.write_map("map.h5", door_map(), waypoints=[[1, 1, 0], [99, 1, 0]])
        return self.json(f"build map.h5 -o roadmap.h5 --nodes 30 {flags}")

    def picture_size(self, name):
        return struct.unpack(">II", self.path(name).read_bytes()[16:24])

    def test_info_on_a_map(self):
        self.write_map("map.h5", [[0, 0, 1, -1], [0, 0, 0, 0]], 0.5, [1, 2, 3])
        facts = self.json("info map.h5")
        self.assertEqual(
            [facts[key] for key in ("size", "resolution", "origin", "free_share", "unknown")],
            [[4, 2, 1], [0.5, 0.5, 0.5], [1, 2, 3], 0.75, 1],
        )
        text = self.prm("info map.h5 --origin -7,-8,0").stdout
        for line in ("size +4 x 2 x 1", "origin +-7, -8, 0", "free +75.00%", "values +0"):
            self.assertRegex(text, line)

    def test_info_on_a_roadmap(self):
        built = self.build("--seed 5")
        facts = self.json("info roadmap.h5")
        for key in ("nodes", "edges", "components", "settings", "tour", "map_checksum"):
            self.assertEqual(facts[key], built[key])
        result = self.prm("info roadmap.h5 --resolution 2")
        self.assertIn("seed = 5", result.stdout)
        self.assertIn("--resolution is ignored", result.stderr)

    def test_convert_writes_our_layout(self):
        np.save(self.path("map.npy"), [[0, 7.5, np.nan], [0, 0, -2]])
        self.prm("convert map.npy -o map.h5 --resolution 0.25")
        cells = self.datasets("map.h5")["occupancy"]
        self.assertEqual((cells.dtype, cells.tolist()), (np.int8, [[0, 1, -1], [0, 0, -1]]))
        self.assertEqual(self.json("info map.h5")["resolution"], [0.25] * 3)

    def test_export_follows_the_ending(self):
        built = self.build()
        self.assertEqual(self.json("export roadmap.h5 -o edges.csv")["edges"], built["edges"])
        self.assertEqual(len(self.path("edges.csv").read_text().splitlines()), built["edges"] + 1)
        self.prm("export roadmap.h5 -o tour.csv --table tour")
        self.assertNotEqual(self.path("tour.csv").read_text(), self.path("edges.csv").read_text())
        self.assertIn("stretch", self.prm("export roadmap.h5 -o g.geojson --frame odom").stdout)
        self.assertIn('"odom"', self.path("g.geojson").read_text())

    def test_render_draws_maps_and_roadmaps(self):
        self.build("--plot built.png")
        self.prm("render roadmap.h5 -o roadmap.png")
        self.assertEqual(self.path("built.png").read_bytes(), self.path("roadmap.png").read_bytes())
        self.prm("render map.h5 -o map.png --size 300 --layer 0")
        self.assertLess(self.picture_size("map.png"), self.picture_size("roadmap.png"))
        self.refused("render map.h5 -o map.png --layer 1", 2, "layer")

    def test_verify_rechecks_every_form(self):
        nodes = self.build("--store both --steps")["nodes"]
        self.assertGreater(self.json("verify roadmap.h5")["values_compared"], 3 * nodes * nodes)

    def test_verify_finds_a_roadmap_that_is_intact_but_wrong(self):
        self.build()
        with h5py.File(self.path("roadmap.h5"), "r+") as file:
            file.attrs["passability_robot_radius"] = 9.0
            file.attrs["checksum"] = np.bytes_(checksum_of(file.attrs))
        self.prm("info roadmap.h5")
        self.refused("verify roadmap.h5", 6)

    def test_devices_says_why_there_is_no_gpu(self):
        facts = self.json("devices")
        self.assertEqual(facts["gpus"], [])
        self.assertIn(facts["problem"], self.prm("devices").stdout)
        self.assertGreater(facts["cpu"]["threads"], 0)

    def test_version(self):
        self.assertRegex(self.prm("--version").stdout, r"\Aprm \d+\.\d+\.\d+ \(.*CUDA.*\)\n\Z")

    def test_each_command_has_help_with_examples_and_the_manual_has_each_flag(self):
        overview = self.prm("--help").stdout
        pages = ("usage.md", "batch.md", "formats.md", "updates.md")
        manual = "".join((DOCS / page).read_text() for page in pages)
        for command in COMMANDS:
            self.assertRegex(overview, rf"\n  {command} +[A-Z]")
            text = self.prm(f"{command} --help").stdout
            self.assertIn(f"prm {command}", text.split("Examples:")[1])
            for flag in re.findall(r"--[a-z-]+", text):
                self.assertRegex(manual, rf"{flag}\b")
