"""What the tests of `prm batch` share."""

import json
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))

import support  # noqa: E402


@unittest.skipIf(support.EMULATOR, support.NO_WORKERS)
class BatchTest(support.PrmTest):
    def write_maps(self, *names):
        for seed, name in enumerate(names):
            self.write_map(name, support.scattered_map(seed))

    def report(self, name="out/report-0-of-1.jsonl"):
        path = self.folder / name
        lines = path.read_text().splitlines(keepends=True) if path.exists() else []
        return [json.loads(line) for line in lines if line.endswith("\n")]

    def statuses(self):
        return [line["status"] for line in self.report()]

    def outputs(self):
        out = self.folder / "out"
        return sorted(str(path.relative_to(out)) for path in out.rglob("*.h5"))
