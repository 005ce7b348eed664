"""What the end-to-end tests share.

PRM_EXECUTABLE names the program, and PRM_EMULATOR the command that runs it, if it needs one.
"""

import contextlib
import ctypes
import fcntl
import functools
import hashlib
import json
import os
import shlex
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import h5py
import numpy as np

EXECUTABLE = Path(os.environ.get("PRM_EXECUTABLE", Path(__file__).parents[2] / "build/prm"))
EMULATOR = shlex.split(os.environ.get("PRM_EMULATOR", ""))
PRM = [*EMULATOR, str(EXECUTABLE.absolute())]
NO_WORKERS = "an emulated program cannot start itself as a worker"
# Only a program that hangs takes this long.
PATIENCE_S = 120
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


@functools.cache
def devices():
    return json.loads(subprocess.check_output([*PRM, "devices", "--json"]))


def has_gpu():
    return any(gpu["usable"] for gpu in devices()["gpus"])


def door_map():
    """101 x 101 cells, with a wall at x = 50 and a door of one cell at y = 50."""
    cells = np.zeros((101, 101), np.int8)
    cells[:, 50] = 1
    cells[50, 50] = 0
    return cells


def scattered_map(seed, shape=(40, 50)):
    return (np.random.default_rng(seed).random(shape) < 0.1).astype(np.int8)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError("waited in vain")
        time.sleep(0.005)
    return result


def without_roots_right_to_write():
    """For `preexec_fn`: makes permissions bind a program that root starts."""
    pr_capbset_drop, cap_dac_override = 24, 1
    ctypes.CDLL(None).prctl(pr_capbset_drop, cap_dac_override, 0, 0, 0)


class Stall:
    """Holds a lease on a file, so that whoever opens it waits, as on a dead file server."""

    def __init__(self, path):
        signal.signal(signal.SIGIO, signal.SIG_IGN)
        self.file = path.open("rb")
        try:
            fcntl.fcntl(self.file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        except OSError as error:
            self.file.close()
            raise unittest.SkipTest(f"this file system has no leases: {error}") from error

    def has_caught_someone(self):
        return fcntl.fcntl(self.file, fcntl.F_GETLEASE) != fcntl.F_WRLCK

    def close(self):
        self.file.close()


class PrmTest(unittest.TestCase):
    """Each test has a folder of its own, in which the program runs. The GPU is hidden from it."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="prm-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def start(self, command, env=NO_GPU, before=(), **options):
        if EMULATOR and command.startswith("batch ") and "--out-dir" in command:
            self.skipTest(NO_WORKERS)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [*before, *PRM, *shlex.split(command)],
            cwd=self.folder,
            env=os.environ | env,
            encoding="utf-8",
            errors="replace",
            **pipes | options,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def end(self, process, status=0, stdin=None):
        stdout, stderr = process.communicate(stdin, timeout=PATIENCE_S)
        self.assertEqual(process.returncode, status, f"{process.args}: {stderr}")
        return subprocess.CompletedProcess(process.args, status, stdout, stderr)

    def prm(self, command, status=0, stdin=None, **options):
        return self.end(self.start(command, **options), status, stdin)

    def json(self, command, status=0, **options):
        return json.loads(self.prm(command + " --json", status, **options).stdout)

    def refused(self, command, status, *words, **options):
        """The command fails with one line that has these words, and changes no file."""
        before = self.files()
        result = self.prm(command + " --quiet", status, **options)
        self.assertFalse(result.stdout)
        self.assertRegex(result.stderr, r"\Aprm: error: [^\n]+\n\Z")
        for word in words:
            self.assertIn(word, result.stderr)
        self.assertEqual(self.files(), before)

    def files(self):
        return {
            str(path.relative_to(self.folder)): hashlib.sha1(path.read_bytes()).hexdigest()
            for path in self.folder.rglob("*")
            if path.is_file()
        }

    def temporaries(self):
        return list(self.folder.rglob("*.prm-tmp"))

    def path(self, name):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write(self, name, text, encoding="utf-8"):
        self.path(name).write_bytes(text.encode(encoding))

    def write_map(self, name, cells, resolution=1.0, origin=None, waypoints=None):
        """By default the cells' centres lie at whole coordinates."""
        with h5py.File(self.path(name), "w") as file:
            grid = file.create_dataset("occupancy", data=np.asarray(cells, np.int8))
            grid.attrs["resolution"] = resolution
            grid.attrs["origin"] = [-resolution / 2] * 3 if origin is None else origin
            if waypoints is not None:
                file["waypoints"] = np.asarray(waypoints, float)

    def write_ros_map(self, stem):
        self.write(f"{stem}.pgm", "P2 3 2 255\n0 255 255\n255 255 255\n")
        self.write(
            f"{stem}.yaml",
            f"image: {Path(stem).name}.pgm\nresolution: 1.0\norigin: [0, 0, 0]\nnegate: 0\n"
            "occupied_thresh: 0.65\nfree_thresh: 0.196\n",
        )

    def datasets(self, name):
        found = {}

        def visit(path, item):
            if isinstance(item, h5py.Dataset):
                found[path] = item[()]

        with h5py.File(self.folder / name) as file:
            file.visititems(visit)
        return found

    def assert_same_datasets(self, one, other):
        self.assertIn("cells", self.datasets(one))
        np.testing.assert_equal(self.datasets(one), self.datasets(other))

    def stall(self, name):
        stall = Stall(self.folder / name)
        self.addCleanup(stall.close)
        return stall

    @contextlib.contextmanager
    def read_only(self, name):
        """Yields the options for a run that may not write into that folder."""
        folder = self.path(f"{name}/.")
        folder.mkdir(exist_ok=True)
        folder.chmod(0o555)
        options = {"preexec_fn": without_roots_right_to_write}
        try:
            if subprocess.run(["test", "-w", folder], check=False, **options).returncode == 0:
                self.skipTest("this user may write anywhere")
            yield options
        finally:
            folder.chmod(0o755)
