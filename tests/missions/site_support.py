"""A small site on Earth. PROJ converts its places and pymavlink reads its missions."""

import json
import sys
from itertools import pairwise
from pathlib import Path

import h5py
import numpy as np
from pymavlink import mavwp
from pyproj import Transformer

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))

import support  # noqa: E402


class Frame:
    """Converts between degrees and metres from the site's corner."""

    def __init__(self, corner, attributes, transformer):
        self.corner = np.array(corner, float)
        self.attributes = attributes
        self.transformer = transformer

    def degrees(self, x, y, z=0):
        lon, lat, alt = self.transformer.transform(*self.corner + (x, y, z), direction="INVERSE")
        return [lat, lon, alt]

    def metres(self, lat, lon, alt):
        return self.transformer.transform(lon, lat, alt) - self.corner


def utm(code, corner):
    transformer = Transformer.from_crs(4326, code, always_xy=True)
    return Frame(corner, {"crs": f"EPSG:{code}"}, transformer)


def anchored(lat, lon, alt):
    steps = (
        "+proj=pipeline +step +proj=cart +ellps=WGS84 "
        f"+step +proj=topocentric +ellps=WGS84 +lat_0={lat} +lon_0={lon} +h_0={alt}"
    )
    return Frame((0, 0, 0), {"anchor": (lat, lon, alt)}, Transformer.from_pipeline(steps))


# Near its zone's edge, where grid north is 2 degrees off and the scale is not 1.
ALPS = utm(32632, (720_000, 5_250_000, 480))
ANDES = utm(32719, (345_000, 6_300_000, 550))
PLATEAU = anchored(39.7, -105.2, 1800)
DATE_LINE = anchored(-16.8, 179.9998, 3)
FRAMES = {"alps": ALPS, "andes": ANDES, "plateau": PLATEAU, "date line": DATE_LINE}

HOME = (8.3, 9.1, 1.6)
STOPS = [HOME, (52.2, 11.7, 6.4), (49.9, 41.2, 14.8), (11.1, 38.6, 5.2)]


def site_cells():
    """60 x 50 x 24 cells of 1 m: ground up to 2 m, a tower and a low hall."""
    cells = np.zeros((24, 50, 60), np.int8)
    cells[:2] = 1
    cells[:22, 4:30, 26:34] = 1
    cells[:9, 34:46, 22:38] = 1
    return cells


def along(points, step=0.02):
    legs = pairwise(np.asarray(points))
    return np.vstack([np.linspace(a, b, int(np.linalg.norm(b - a) / step) + 2) for a, b in legs])


def distances(points, line):
    """Of each point from the polyline."""
    a, b = np.asarray(line)[:-1], np.asarray(line)[1:]
    offsets = np.asarray(points)[:, None] - a
    shares = (offsets * (b - a)).sum(-1) / np.maximum(((b - a) ** 2).sum(-1), 1e-30)
    return np.linalg.norm(offsets - shares.clip(0, 1)[..., None] * (b - a), axis=-1).min(1)


def clearance(line):
    """From the three boxes of the site."""
    boxes = [((0, 0, 0), (60, 50, 2)), ((26, 4, 0), (34, 30, 22)), ((22, 34, 0), (38, 46, 9))]
    points = along(line, 0.002)
    return min(np.linalg.norm(points - points.clip(*box), axis=1).min() for box in boxes)


class SiteTest(support.PrmTest):
    def setUp(self):
        super().setUp()
        self.write_site(ALPS)

    def write_site(self, frame, cells=None, name="site.h5"):
        self.frame = frame
        self.write_map(name, site_cells() if cells is None else cells, origin=frame.corner)
        with h5py.File(self.path(name), "a") as file:
            file["occupancy"].attrs.update(frame.attributes)
        self.write_stops(STOPS)

    def write_stops(self, stops, titles="lat,lon,alt"):
        """What follows a stop's three coordinates goes into further columns."""
        rows = [",".join(map(str, [*self.frame.degrees(*s[:3]), *s[3:]])) for s in stops]
        self.write("stops.csv", "\n".join([titles, *rows, ""]))

    def build(self, options=""):
        return self.prm(f"build site.h5 -o r.h5 --nodes 50 --waypoints stops.csv {options}")

    def plan_file(self, options=""):
        self.log = self.prm(f"export r.h5 -o m.plan {options}").stderr
        return json.loads(self.path("m.plan").read_text())

    def items(self, options=""):
        """The first is home."""
        self.log = self.prm(f"export r.h5 -o m.waypoints {options}").stderr
        loader = mavwp.MAVWPLoader()
        return [loader.wp(i) for i in range(loader.load(str(self.path("m.waypoints"))))]

    def track(self, items):
        """In metres, from home through every item with a position."""
        home = items[0]
        places = [(i.x, i.y, home.z + i.z) for i in items[1:] if i.frame == 3]
        return np.array([self.frame.metres(*p) for p in [(home.x, home.y, home.z), *places]])

    def assert_near(self, found, expected, metres=2e-3):
        np.testing.assert_allclose(found, expected, rtol=0, atol=metres)
