"""The cluster scripts build every map once, on the GPUs that they were given."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

from batch_support import BatchTest, support

CONFIG = Path(__file__).parents[2] / "config"


class Scripts(BatchTest):
    def script(self, command, status=0, **env):
        env = os.environ | support.NO_GPU | {"PRM": support.PRM[0]} | env
        result = subprocess.run(
            f"'{CONFIG}'/{command}", shell=True, cwd=self.folder, env=env, capture_output=True
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout.decode()

    def task(self, task, array, status=0, **env):
        slurm = {"ID": task, "MIN": min(array), "MAX": max(array), "COUNT": len(array)}
        env |= {f"SLURM_ARRAY_TASK_{key}": str(value) for key, value in slurm.items()}
        self.script("slurm_array.sh maps --out-dir out --nodes 5", status, **env)

    def test_any_range_of_slurm_tasks_builds_every_map(self):
        self.write_maps(*(f"maps/{i}.h5" for i in range(6)))
        for array in ([0, 1], [1, 2], [5, 6, 7]):
            shutil.rmtree(self.path("out"), ignore_errors=True)
            for task in array:
                self.task(task, array)
            self.assertEqual(len(self.outputs()), 6)
        self.task(1, [1, 3], 2)
        self.path("out/1.h5").unlink()
        self.task(7, [5, 7], PRM_SHARDS="3")
        self.assertEqual(len(self.outputs()), 6)

    @unittest.skipUnless(shutil.which("parallel"), "no GNU parallel")
    def test_the_shards_get_the_inherited_gpus(self):
        self.write("show", '#!/bin/sh\necho "$2 $4 [$CUDA_VISIBLE_DEVICES]"\n')
        self.path("show").chmod(0o755)
        command = "parallel_gpus.sh 2 'my maps'"
        for visible, a, b in [("2,3,5", 2, 3), ("GPU-a,MIG-b", "GPU-a", "MIG-b"), ("", "", "")]:
            text = self.script(command, PRM="./show", CUDA_VISIBLE_DEVICES=visible)
            self.assertEqual(
                sorted(text.splitlines()), [f"0\tmy maps 0/2 [{a}]", f"1\tmy maps 1/2 [{b}]"]
            )
        self.script(command, 2, PRM="./show", CUDA_VISIBLE_DEVICES="3")
