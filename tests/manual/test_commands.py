"""Runs each page's commands and Python in order, in a folder that holds only the sample data."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

from pages import PAGES, ROOT

PRM = Path(os.environ["PRM_EXECUTABLE"])
# These install, build or measure, or need a cluster. `./run check-all` and the tests of batches
# run those that can be run.
OF_OTHER_TOOLS = re.compile(
    r"(\w+=\S+ )?(\./run|sudo|pip|auditwheel|cmake|cpack|sbatch|config/|build/tests/|for tool)"
)


def can_run(text):
    devices = json.loads(subprocess.check_output([PRM, "devices", "--json"]))
    has_gpu = any(gpu["usable"] for gpu in devices["gpus"])
    return (has_gpu or "cuda" not in text) and ("torch" not in text or find_spec("torch"))


def examples_of(page):
    """Each as the program to run and its text."""
    for language, text in re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.S | re.M):
        if language == "python":
            yield [sys.executable, "-c"], text
            continue
        # An indented line or the end of a loop goes on with the command before it.
        for command in re.split(r"\n(?! |done)", text.strip()):
            if not OF_OTHER_TOOLS.match(command):
                yield ["bash", "-eo", "pipefail", "-c"], command


def prepare(folder):
    shutil.copytree(ROOT / "data", folder / "data")
    (folder / "build").mkdir()
    (folder / "build/prm").symlink_to(PRM)
    survey = folder / "build/prm-survey"
    survey.write_text(f"#!{sys.executable}\nfrom prm.survey.cli import main\nexit(main())\n")
    survey.chmod(0o755)
    return os.environ | {"PATH": f"{folder / 'build'}:{os.environ['PATH']}"}


class Manual(unittest.TestCase):
    def test_every_example_succeeds(self):
        count = 0
        for page in PAGES:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                environment = prepare(Path(folder))
                for program, text in examples_of(page):
                    if not can_run(text):
                        continue
                    done = subprocess.run(
                        [*program, text], cwd=folder, env=environment, capture_output=True
                    )
                    self.assertEqual(done.returncode, 0, f"{text}\n{done.stderr.decode()}")
                    count += 1
        self.assertGreater(count, len(PAGES))
