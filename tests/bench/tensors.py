"""Times Python's three calls from a map on the GPU to D and N there, at two sizes of the city.

Run it with prm, PyTorch and h5py installed. docs/performance.md explains the figures.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import prm
import torch

sys.path.insert(0, str(Path(__file__).parents[2] / "data"))
import make_benchmark_maps as generator

RUNS = 41


def used_megabytes():
    """On the GPU, and at the host's peak."""
    free, total = torch.cuda.mem_get_info()
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return np.array([total - free, peak]) / 1e6


def measure(side, nodes):
    heights = torch.tensor(generator.city(side, np.random.default_rng(0)), device="cuda")
    cells = torch.arange(generator.LAYERS, device="cuda")[:, None, None] < heights
    before, seconds = used_megabytes(), []
    for _ in range(RUNS):
        matrices = roadmap = None
        start = time.perf_counter()
        site = prm.Map(cells, resolution=generator.RESOLUTION, axes="zyx")
        roadmap = prm.build(site, nodes=nodes, backend="cuda")
        matrices = roadmap.matrices(device="cuda")
        seconds.append(time.perf_counter() - start)
    on_gpu, on_host = used_megabytes() - before
    free = 1 - torch.from_dlpack(matrices[1]).float().mean()
    return (
        f"{side} x {side} x {generator.LAYERS}, {nodes} nodes: {1e3 * np.median(seconds):.2f} ms, "
        f"{on_gpu:.0f} MB more on the GPU and {on_host:.0f} on the host; {free:.1%} of pairs free"
    )


if __name__ == "__main__":
    for size in ((1701, 1900), (5400, 19_000)):
        # Each size gets a process of its own, since prm and CUDA keep memory that they have used.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            print(pool.submit(measure, *size).result(), flush=True)
