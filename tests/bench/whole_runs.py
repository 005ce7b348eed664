"""Times whole runs of prm, with their peak memory. docs/performance.md explains the tables.

MAPS is a folder made by data/make_benchmark_maps.py --matlab. Scratch files go to TMPDIR; the
table "large" needs 14 GB there.
"""

import argparse
import ctypes
import json
import mmap
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import h5py
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2] / "data"))
import make_benchmark_maps as generator


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str

    def show(self, name, remark=""):
        print(f"{name:<52}{self.seconds:>9.3f} s{self.megabytes:>8.0f} MB  {remark}", flush=True)

    def stages(self):
        stages = json.loads(self.output)["profile"]
        return ", ".join(f"{stage['stage']} {stage['seconds'] * 1e3:.0f}" for stage in stages)


def run(*command, **environment):
    """Linux credits a child with its parent's peak memory, so a small launcher stands between."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as timing:
        launcher = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
        subprocess.run(
            launcher, stdout=output, stdin=timing, check=True, env=os.environ | environment
        )
        output.seek(0)
        timing.seek(0)
        return Run(*map(float, timing.read().split()), output.read())


LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
os.write(0, f"{time.perf_counter() - start} {usage.ru_maxrss * 1024 / 1e6}".encode())
sys.exit(os.waitstatus_to_exitcode(status))
"""


def medians(count, *contenders):
    """Takes turns, so that all contenders see the same machine."""
    rounds = [[contender() for contender in contenders] for _ in range(count)]
    by_contender = zip(*rounds, strict=True)
    return [sorted(runs, key=lambda r: r.seconds)[count // 2] for runs in by_contender]


def write_bare(path, size, flags):
    """The fastest synced write that we know: room taken first, and four of 8 MiB at once."""
    piece = mmap.mmap(-1, 8 << 20, mmap.MAP_PRIVATE)
    piece.madvise(mmap.MADV_HUGEPAGE)
    piece.write(os.urandom(len(piece)))
    path.unlink(missing_ok=True)
    start = time.perf_counter()
    file = os.open(path, os.O_CREAT | os.O_WRONLY | flags)
    os.posix_fallocate(file, 0, size)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(partial(os.pwrite, file, piece), range(0, size, len(piece))))
    os.fsync(file)
    os.close(file)
    return Run(time.perf_counter() - start, 0, "")


def write_city(path, size, seed):
    rng = np.random.default_rng(seed)
    blocked = generator.extrude(generator.city(size, rng))
    generator.write_native(path, blocked, generator.waypoints(blocked, 12, rng))


class Bench:
    def __init__(self, args, scratch):
        self.prm, self.context, self.backend = args.prm, args.context, args.backend
        self.maps, self.library, self.scratch = args.maps, args.library, scratch
        self.roadmap = scratch / "roadmap.h5"

    def build(self, source, *options, backend=None):
        self.roadmap.unlink(missing_ok=True)
        common = ("-o", self.roadmap, "--backend", backend or self.backend, "--profile", "--json")
        return run(self.prm, "build", source, *common, "--quiet", *options)

    def reference(self):
        job = partial(self.build, self.maps / "city.mat", "--nodes", 1900)
        (cpu,) = medians(9, partial(job, backend="cpu"))
        cpu.show("build city.mat, CPU", cpu.stages())
        if self.backend == "cpu":
            return
        tuned = partial(run, self.context, CUDA_DEVICE_MAX_CONNECTIONS="2")
        bare, lean, gpu = medians(9, partial(run, self.context), tuned, job)
        bare.show("CUDA context alone")
        lean.show("CUDA context alone, with two work queues like prm")
        ratios = f"{gpu.seconds / bare.seconds:.2f} and {gpu.seconds / lean.seconds:.2f} times"
        gpu.show("build city.mat, GPU", f"{ratios}; {gpu.stages()}")

    def disk(self):
        nodes = 16_384
        write = partial(write_bare, self.scratch / "bare", 5 * nodes**2)
        cached, direct, context, result = medians(
            5,
            partial(write, 0),
            partial(write, os.O_DIRECT),
            partial(run, "/bin/true" if self.backend == "cpu" else self.context),
            partial(self.build, self.maps / "city.mat", "--nodes", nodes),
        )
        cached.show("a bare write of its D and N, through the page cache")
        direct.show("the same with direct I/O")
        ratio = result.seconds / (context.seconds + min(cached.seconds, direct.seconds))
        remark = f"{ratio:.2f} times a context and the faster write; {result.stages()}"
        result.show(f"{nodes} nodes", remark)

    def knn(self):
        options = ("--nodes", 1_000_000, "--connect", "knn:16")
        (result,) = medians(3, partial(self.build, self.maps / "city.mat", *options))
        result.show("1,000,000 nodes, knn:16", result.stages())

    def large(self):
        result = self.build(self.maps / "city.h5", "--nodes", 50_000, "--memory-limit", "1G")
        size = f"{self.roadmap.stat().st_size / 1e9:.1f} GB; "
        result.show("50,000 nodes, --memory-limit 1G", size + result.stages())
        run(self.prm, "verify", self.roadmap, "--quiet").show("prm verify of every row")

    def batch(self):
        folder = self.scratch / "maps"
        folder.mkdir()
        paths = [folder / f"{seed}.h5" for seed in range(100)]
        with ProcessPoolExecutor() as pool:
            list(pool.map(write_city, paths, [1701] * 100, range(100)))

        def batch():
            shutil.rmtree(self.scratch / "out", ignore_errors=True)
            options = ("--out-dir", self.scratch / "out", "--backend", self.backend, "--quiet")
            return run(self.prm, "batch", folder, *options)

        if self.backend == "cpu":
            return batch().show("batch of 100 cities")
        bare, result = medians(3, partial(run, self.context), batch)
        result.show("batch of 100 cities", f"{result.seconds / bare.seconds:.1f} times a context")

    def api(self):
        prm = ctypes.CDLL(self.library)
        options, context, city, roadmap = (ctypes.c_void_p() for _ in range(4))

        def call(name, *arguments):
            start = time.perf_counter()
            if getattr(prm, name)(*arguments) != 0:
                sys.exit(f"{name} failed")
            return time.perf_counter() - start

        call("prm_options_create", ctypes.byref(options))
        call("prm_options_set", options, b"backend", self.backend.encode())
        start_up = call("prm_context_create", options, ctypes.byref(context))
        call("prm_map_load", context, bytes(self.maps / "city.mat"), None, ctypes.byref(city))
        builds = []
        for _ in range(10):
            builds.append(call("prm_build", context, city, None, ctypes.byref(roadmap)))
            prm.prm_roadmap_destroy(roadmap)
        print(f"{'C API: a new context and its first build':<52}{start_up + builds[0]:>9.3f} s")
        print(f"{'C API: each further build':<52}{np.median(builds[1:]):>9.3f} s", flush=True)
        prm.prm_map_destroy(city)
        prm.prm_context_destroy(context)
        prm.prm_options_destroy(options)

    def scale(self):
        for size, nodes, queries in ((1701, 1900, 10_000), (5400, 19_000, 100_000)):
            city = self.scratch / "city.h5"
            write_city(city, size, 0)
            result = self.build(city, "--nodes", nodes)
            result.show(f"build {size} x {size} x 11, {nodes} nodes", result.stages())
            with h5py.File(city) as file:
                blocked = file["occupancy"][...] != 0
            ends = generator.waypoints(blocked, 2 * queries, np.random.default_rng(1))
            table = self.scratch / "queries.csv"
            np.savetxt(table, ends.reshape(-1, 6), "%.2f", ",")
            result = run(self.prm, "plan", self.roadmap, "--queries", table, "--json", "--quiet")
            solved = result.output.count('"ok"')
            result.show(f"plan {queries} queries on it", f"{solved} solved")

    def inputs(self):
        """Each kind of input at a usual size and at ten times that."""
        blocked = generator.extrude(generator.city(1701, np.random.default_rng(0)))
        for factor in (1, 10):
            for name, job in self.jobs_with_inputs(blocked, factor):
                job().show(name)

    def jobs_with_inputs(self, blocked, factor):
        rng = np.random.default_rng(factor)
        city, table = self.maps / "city.h5", self.scratch / "table.csv"

        def on_roadmap(command, *options):
            return partial(run, self.prm, command, self.roadmap, *options, "--quiet")

        def output(name):
            return "-o", self.scratch / name

        def save(rows):
            np.savetxt(table, rows, "%.4f", ",")
            return table

        ring = np.exp(2j * np.pi * np.arange(17) / 16).view(float).reshape(-1, 2)
        shapes = [[(ring + at).tolist()] for at in rng.uniform(5, 505, (1000 * factor, 2))]
        zones = self.scratch / "zones.geojson"
        zones.write_text(json.dumps({"type": "MultiPolygon", "coordinates": shapes}))
        yield f"build with {len(shapes)} zones", partial(self.build, city, "--keep-out", zones)

        stops = save(generator.waypoints(blocked, 100 * factor, rng))
        options = ("--waypoints", stops, "--anchor", "47,8,400", "--robot-radius", "0.01")
        yield f"build with {100 * factor} waypoints", partial(self.build, city, *options)
        yield "its mission", on_roadmap("export", *output("mission.plan"))
        yield "its scene", on_roadmap("render", *output("scene.html"))

        self.build(city)
        points = save(generator.waypoints(blocked, 1000 * factor, rng))
        options = ("--points", points, *output("lengths.npy"), "--backend", self.backend)
        yield f"matrix of {1000 * factor} points", on_roadmap("matrix", *options)

        corners = rng.uniform((0, 0, 0), (505, 505, 1), (100 * factor, 3))
        boxes = ["--block=" + ",".join(map(str, (*low, *low + 2))) for low in corners]
        yield f"update with {len(boxes)} boxes", on_roadmap("update", *boxes, *output("new.h5"))

        queries = save(generator.waypoints(blocked, 40 * factor, rng).reshape(-1, 6))
        options = ("--queries", queries, "--clearance", 0.5, "--speed", 2, "--acceleration", 1)
        yield f"{20 * factor} timed routes with clearance", on_roadmap("plan", *options)

        street = save(np.linspace((1, 1, 1), (500, 1, 1), 100_000 * factor))
        yield f"verify a path of {100_000 * factor} points", on_roadmap("verify", "--path", street)

        side, floor = round(1000 * factor**0.5), self.scratch / "floor.h5"
        generator.write_native(floor, generator.city(side, rng)[None] > 0, np.zeros((1, 3)))
        options = ("--preset", "lanes", "--robot-radius", 0.5)
        yield f"lanes on {side} x {side} cells", partial(self.build, floor, *options)

        forklift = ("--footprint", "2.4x1.0", "--turning-radius", 1.5)
        yield f"a vehicle on {side} x {side} cells", partial(self.build, floor, *forklift)

        generator.write_native(floor, blocked[:1], np.zeros((1, 3)))
        poses = round(1900 * factor**0.5)
        yield f"{poses} poses", partial(self.build, floor, *forklift, "--nodes", poses)

        self.build(floor, *forklift)
        with h5py.File(self.roadmap) as file:
            places = np.c_[file["nodes"][:, :2], file["yaw"]]
        queries = save(rng.choice(places, 1000 * factor).reshape(-1, 6))
        yield f"{500 * factor} queries of a vehicle", on_roadmap("plan", "--queries", queries)

        nodes = generator.waypoints(blocked, poses, rng)
        nodes = save(nodes + rng.uniform(-0.1, 0.1, nodes.shape))
        yield f"{poses} nodes off centre", partial(self.build, city, "--nodes-from", nodes)

        geometry = json.loads(zones.read_text())
        slow = {"type": "Feature", "properties": {"speed_limit": 50}, "geometry": geometry}
        zones.write_text(json.dumps(slow))
        options = ("--speed-zones", zones, "--connect", "knn:16")
        yield f"{len(shapes)} speed zones", partial(self.build, floor, *options)

        options = ("--nodes", 5000 * factor, "--connect", "knn:16", "--robot-radius", 0.5)
        self.build(floor, *options, "--sampler", "uniform", "--min-spacing", 1.2)
        with h5py.File(self.roadmap) as file:
            tasks = save(rng.permutation(file["nodes"][...])[: 200 * factor].reshape(-1, 6))
        yield f"a fleet of {100 * factor}", on_roadmap("fleet", "--tasks", tasks)

        on_roadmap("export", "-o", table)()
        options = ("--graph", table, "--robot-radius", 0.5)
        edges = table.read_text().count("\n") - 1
        yield f"a given graph of {edges} edges", partial(self.build, floor, *options)


def main():
    tables = ("reference", "disk", "knn", "batch", "scale", "large", "api", "inputs")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", type=Path, metavar="MAPS")
    parser.add_argument("--prm", default="build/prm")
    parser.add_argument("--library", default="build/libprm.so")
    parser.add_argument("--context", default="build/tests/bench/cuda_context")
    parser.add_argument("--backend", choices=("auto", "cuda", "cpu"), default="auto")
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    args = parser.parse_args()
    for table in args.tables:
        with tempfile.TemporaryDirectory() as scratch:
            getattr(Bench(args, Path(scratch)), table)()


if __name__ == "__main__":
    main()
