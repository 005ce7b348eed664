"""Write site.laz and site_waypoints.csv beside this script. It needs the extra `survey`.

The site is 120 x 90 m of made-up airborne lidar in the Swiss grid: a slope with two halls, a silo,
trees, a mast, a power line, a pond that gives no returns, and a few strays.
"""

from pathlib import Path

import laspy
import numpy as np
import pyproj

HERE = Path(__file__).parent
CRS = pyproj.CRS("EPSG:2056")
CORNER = np.array([2_683_500, 1_250_200, 488])
SPACING = 0.7

# x, y and height above the ground; then heading and hold.
WAYPOINTS = {
    "home": (12, 12, 0, ","),
    "hall": (62, 24, 8, "270,"),
    "mast": (100, 66, 30, "90,5"),
    "silo": (30, 76, 16, "180,5"),
}
TREES = [(10, 45), (16, 52), (70, 80), (78, 74), (108, 14), (112, 24)]
STRAYS = [(20, 30, 140), (80, 40, 420), (81, 41, 421), (50, 50, -45)]


def ground(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return 0.04 * x + 0.02 * y


def surface() -> np.ndarray:
    lattice = np.mgrid[0:120:SPACING, 0:90:SPACING].reshape(2, -1)
    x, y = lattice + np.random.default_rng(0).uniform(0, 0.3, lattice.shape)
    z = ground(x, y)
    z = np.where((abs(x - 40) < 14) & (abs(y - 24) < 10), 15 - 0.4 * abs(y - 24), z)
    z = np.where((abs(x - 66) < 9) & (abs(y - 54) < 12), 21, z)
    z = np.where(np.hypot(x - 30, y - 62) < 6, 28, z)
    for tree_x, tree_y in TREES:
        squared = (x - tree_x) ** 2 + (y - tree_y) ** 2
        z = np.where(squared < 16, ground(x, y) + 12 - 0.3 * squared, z)
    return np.c_[x, y, z][np.hypot(x - 92, y - 14) > 7]


def thin_things() -> np.ndarray:
    mast = np.linspace((108, 66, 6), (108, 66, 44), 30)
    wire = np.linspace((78, 38, 17), (119, 44, 19), 45)
    return np.vstack([mast, wire, STRAYS])


def main() -> None:
    header = laspy.LasHeader(point_format=6, version="1.4")
    header.add_crs(CRS)
    cloud = laspy.LasData(header)
    cloud.x, cloud.y, cloud.z = (np.vstack([surface(), thin_things()]) + CORNER).T
    cloud.write(HERE / "site.laz")

    to_degrees = pyproj.Transformer.from_crs(CRS, "EPSG:4326")
    rows = ["name,lat,lon,alt,heading,hold"]
    for name, (x, y, height, rest) in WAYPOINTS.items():
        east, north, altitude = CORNER + (x, y, ground(np.array(x), np.array(y)) + height)
        latitude, longitude = to_degrees.transform(east, north)
        rows.append(f"{name},{latitude:.7f},{longitude:.7f},{altitude:.1f},{rest}")
    (HERE / "site_waypoints.csv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
