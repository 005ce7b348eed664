"""Times `prm matrix` beside SciPy's Dijkstra on the same points and all corners, on one thread.

scipy_matrix.py PRM MAP...   (2D maps)
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

POINTS = 1000


def compare(prm, map_file, folder):
    def run(*arguments):
        subprocess.run([prm, *arguments, "--quiet", "--backend=cpu"], cwd=folder, check=True)

    run("build", map_file, "-o", "few.h5", "--sampler=uniform", f"--nodes={POINTS}")
    with h5py.File(folder / "few.h5") as file:
        np.savetxt(folder / "points.csv", file["nodes"], "%.17g", ",")
    start = time.perf_counter()
    run("matrix", "few.h5", "--points=points.csv", "-o", "lengths.npy", "--threads=1")
    prm_s = time.perf_counter() - start

    corners = ("--sampler=corner", "--nodes=100000", "--store=graph")
    run("build", map_file, "-o", "all.h5", *corners, "--waypoints=points.csv")
    with h5py.File(folder / "all.h5") as file:
        graph = csr_matrix(tuple(file["graph"][name][()] for name in ("data", "indices", "indptr")))
        nodes = file["waypoints/node"][()]
    start = time.perf_counter()
    theirs = dijkstra(graph, indices=nodes)[:, nodes]
    scipy_s = time.perf_counter() - start

    joined = np.isfinite(theirs) & (theirs > 0)
    ratio = np.mean(np.load(folder / "lengths.npy")[joined] / theirs[joined])
    print(f"| {map_file.stem} | {prm_s:.2f} | {scipy_s:.2f} | {ratio:.4f} |", flush=True)


if __name__ == "__main__":
    print("| Map | prm, s | SciPy, s | Our lengths over SciPy's |\n|---|--:|--:|--:|")
    for name in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as scratch:
            compare(Path(sys.argv[1]).absolute(), Path(name).absolute(), Path(scratch))
