"""Which nvcc the build takes, where there are several, and which libraries it refuses."""

import shutil
import subprocess
from pathlib import Path

from support import PrmTest

ROOT = Path(__file__).parents[2]
CUDA_CMAKE = ROOT / "config/cmake/cuda.cmake"


class NvccChoice(PrmTest):
    def test_an_nvcc_that_cannot_do_hides_no_other(self):
        releases = {"11.5": "sm_61 sm_86", "13.0": "sm_86", "12.6": "sm_61 sm_86"}
        for release, codes in releases.items():
            answer = f'[ "$1" = --version ] && echo release {release}, || echo {codes}'
            self.write(f"{release}/nvcc", f"#!/bin/sh\n{answer}\n")
            self.path(f"{release}/nvcc").chmod(0o755)
        env = {"PATH": ":".join(str(self.folder / release) for release in releases)}
        for chip, release in {86: "13.0", 61: "12.6"}.items():
            self.write(
                "find.cmake",
                f'cmake_minimum_required(VERSION 3.22)\ninclude("{CUDA_CMAKE}")\n'
                f"prm_find_nvcc(found {chip})\nmessage(STATUS ${{found}})\n",
            )
            command = [shutil.which("cmake"), "-P", self.path("find.cmake")]
            self.assertIn(f"{release}/nvcc", subprocess.check_output(command, env=env, text=True))


class OldLibraries(PrmTest):
    def test_a_library_that_is_too_old_is_named(self):
        self.write("lib/libhwy.so", "")
        self.write("lib/pkgconfig/libhwy.pc", "Name: libhwy\nVersion: 0.15.0\n")
        command = ["cmake", "-S", ROOT, "-B", self.path("build"), "-G", "Ninja", "-DPRM_CUDA=OFF"]
        command.append(f"-DPRM_hwy_LIBRARY={self.path('lib/libhwy.so')}")
        result = subprocess.run(command, capture_output=True, text=True)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("libhwy-dev is 0.15.0, and prm needs 0.16 or later", result.stderr)
