"""A decoder that crashes or hangs costs one map, and a batch that is stopped can be resumed."""

import contextlib
import os
import resource
import signal
from pathlib import Path

from batch_support import BatchTest, support

BATCH = "batch maps --out-dir out --nodes 30"
NAMES = [f"{stem}.h5" for stem in "abcde"]


def processes():
    """The parent of each living process."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(stat.parent.name)] = int(parent)
    return parents


def workers_of(batch):
    return {pid for pid, parent in processes().items() if parent == batch.pid}


class BatchFaults(BatchTest):
    def setUp(self):
        super().setUp()
        self.write_maps(*(f"maps/{name}" for name in NAMES))

    def start_until_stuck(self, flags=""):
        """Returns the batch, which has built a and b and hangs in reading c, and its workers."""
        # Listing the maps opens the YAML, but only decoding opens its image.
        self.path("maps/c.h5").unlink()
        self.write_ros_map("maps/c")
        self.path("maps/c.pgm").rename(self.path("c.pgm"))
        self.path("maps/c.yaml").write_text(
            self.path("maps/c.yaml").read_text().replace("c.pgm", "../c.pgm")
        )
        self.image = self.stall("c.pgm")
        batch = self.start(
            f"{BATCH} {flags}", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        )
        support.wait_until(self.image.has_caught_someone)
        support.wait_until(lambda: len(self.report()) >= 2)
        return batch, workers_of(batch)

    def assert_only_c_failed(self, cause):
        self.assertEqual(self.statuses(), ["ok", "ok", "failed", "ok", "ok"])
        self.assertRegex(self.report()[2]["error"], f"c.yaml.*{cause}")
        self.assertEqual(self.outputs(), ["a.h5", "b.h5", "d.h5", "e.h5"])

    def assert_gone(self, workers):
        self.assertTrue(workers)
        support.wait_until(lambda: not workers & processes().keys())

    def test_a_decoder_that_crashes(self):
        batch, (worker,) = self.start_until_stuck("--threads 1")
        os.kill(worker, signal.SIGABRT)
        self.end(batch, 1)
        self.assert_only_c_failed("crashed")

    def test_a_decoder_that_hangs(self):
        batch, workers = self.start_until_stuck("--timeout 2")
        self.end(batch, 1)
        self.assert_only_c_failed("timed out")
        self.assert_gone(workers)

    def test_later_maps_are_read_meanwhile(self):
        _, workers = self.start_until_stuck("--threads 6")
        self.assertGreater(len(workers), 1)

    def test_a_tight_memory_limit_leaves_one_worker(self):
        _, workers = self.start_until_stuck("--threads 6 --memory-limit 8M")
        self.assertEqual(len(workers), 1)

    def test_a_signal_stops_the_batch_and_its_workers(self):
        batch, workers = self.start_until_stuck()
        for pid in (*workers, batch.pid):  # As a scheduler or a terminal does.
            os.kill(pid, signal.SIGTERM)
        self.end(batch, 143)
        self.assert_gone(workers)
        self.assertEqual(self.statuses(), ["ok", "ok"])
        self.assertEqual(self.temporaries(), [])

    def test_a_killed_batch_resumes_to_what_one_left_alone_gives(self):
        batch, workers = self.start_until_stuck()
        batch.kill()
        self.assert_gone(workers)
        self.image.close()

        self.prm(f"{BATCH} --resume")
        self.assertEqual(self.statuses(), ["skipped", "skipped", "ok", "ok", "ok"])
        self.prm("batch maps --out-dir alone --nodes 30")
        for name in NAMES:
            self.assert_same_datasets(f"out/{name}", f"alone/{name}")

    def test_a_second_batch_into_the_folder_is_refused_and_a_later_one_keeps_the_lines(self):
        self.write_maps("more/x.h5")
        batch, _ = self.start_until_stuck()
        self.assertIn("another batch", self.prm("batch more --out-dir out", 2).stderr)
        self.image.close()
        self.end(batch)
        first = self.report()
        self.assertEqual(len(first), 5)
        for _ in range(2):
            self.prm("batch more --out-dir out --nodes 5")
            self.assertEqual([line["map"] for line in self.report()], ["more/x.h5"])
            self.assertEqual(self.report("out/report-0-of-1.earlier.jsonl"), first)

    def test_a_read_only_folder(self):
        with self.read_only("out") as options:
            self.refused(BATCH, 1, "read-only", **options)
            self.refused("batch maps --out-dir out/below", 1, "out/below", **options)

    def test_an_output_that_cannot_be_written_costs_one_map(self):
        self.path("out/b.h5").mkdir()
        self.prm(BATCH, 1)
        self.assertEqual(self.statuses(), ["ok", "failed", "ok", "ok", "ok"])
