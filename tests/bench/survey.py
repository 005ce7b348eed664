"""Times prm-survey on generated lidar, beside reading the same file whole with a library.

The cloud is a square kilometre of hills and houses, with 100 strays. Its LAS and LAZ files are in
US survey feet on a state plane, so every point is projected.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

SURVEY = "import sys; from prm.survey.cli import main; sys.exit(main())"
READ = {
    "las": "import laspy, sys; laspy.read(sys.argv[1]).xyz",
    "laz": "import laspy, sys; laspy.read(sys.argv[1]).xyz",
    "pcd": "import pypcd4, sys; pypcd4.PointCloud.from_path(sys.argv[1]).numpy()",
    "ply": "import trimesh, sys; trimesh.load(sys.argv[1]).vertices",
    "xyz": "import numpy, sys; numpy.loadtxt(sys.argv[1])",
}
STRAYS = 100


def write_cloud(path, count):
    import laspy
    import numpy as np
    import pypcd4
    import pyproj
    import trimesh

    random = np.random.default_rng(0)
    x, y = random.uniform(0, 1000, count), np.linspace(0, 1000, count)
    z = 20 * np.sin(x / 150) * np.cos(y / 200) + 15 * ((x % 50 < 20) & (y % 50 < 30))
    z[:: count // STRAYS][:STRAYS] += random.uniform(200, 2000, STRAYS)
    points = np.c_[x, y, z]
    if path.suffix == ".pcd":
        pypcd4.PointCloud.from_xyz_points(points).save(path)
    elif path.suffix == ".ply":
        trimesh.PointCloud(points).export(path)
    elif path.suffix == ".xyz":
        np.savetxt(path, points, "%.3f")
    else:
        header = laspy.LasHeader(point_format=6, version="1.4")
        header.add_crs(pyproj.CRS("EPSG:2263+6360"))
        data = laspy.LasData(header)
        data.x, data.y, data.z = (points * 3937 / 1200 + (1_000_000, 200_000, 0)).T
        data.write(path)


def measure(program, *arguments):
    """The table's cells for a new process, and what it printed."""
    start = time.perf_counter()
    command = [sys.executable, "-c", program, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    wall_s, processor_s = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{wall_s:.1f} | {processor_s:.1f} | {usage.ru_maxrss * 1024 / 1e6:,.0f}", printed


def main():
    parser = argparse.ArgumentParser(prog="./run bench survey", description=__doc__)
    parser.add_argument("--points", type=int, default=20_000_000)
    parser.add_argument("--formats", nargs="+", choices=READ, default=list(READ))
    arguments = parser.parse_args()
    print("| File | prm-survey, s | Processor, s | MB | Reading, s | Processor, s | MB | Cells |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    for ending in arguments.formats:
        with tempfile.TemporaryDirectory() as folder:
            cloud = Path(folder, f"cloud.{ending}")
            # In another process, or its memory would count as that of the ones measured.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_cloud, cloud, arguments.points).result()
            ours, printed = measure(SURVEY, cloud, "-o", Path(folder, "map.h5"), "--json", "-q")
            reading, _ = measure(READ[ending], cloud)
        report = json.loads(printed)
        if report["read"]["points"] != arguments.points or report["dropped"]["stray"] != STRAYS:
            sys.exit(f"points were lost or strays kept: {report}")
        cells = "{} x {} x {} of {} m".format(*report["size"], report["resolution"][0])
        print(f"| {ending.upper()} | {ours} | {reading} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
