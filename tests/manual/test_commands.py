"""Runs each page's commands, Python and MATLAB in order, in a fresh folder with the samples."""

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
INTERPRETERS = {
    "python": [sys.executable, "-c"],
    "matlab": ["octave-cli", "--no-init-file", "--no-history", "--eval"],
}
JNA = "/usr/share/java/jna.jar"


def can_run(program, text):
    devices = json.loads(subprocess.check_output([PRM, "devices", "--json"]))
    has_gpu = any(gpu["usable"] for gpu in devices["gpus"]) or "PRM_REQUIRE_GPU" in os.environ
    needs = {"cuda": has_gpu, "torch": find_spec("torch"), JNA: Path(JNA).exists()}
    return shutil.which(program[0]) and all(met for word, met in needs.items() if word in text)


def examples_of(page):
    """Each as the program to run and its text."""
    blocks = re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", page.read_text(), re.S | re.M)
    for language, file, text in blocks:
        if file:
            yield ["bash", "-c", f'printf %s "$0" > {file}'], text
        elif language in INTERPRETERS:
            yield INTERPRETERS[language], text
        elif language == "sh":
            # An indented line or the end of a loop goes on with the command before it.
            for command in re.split(r"\n(?! |done)", text.strip()):
                if not OF_OTHER_TOOLS.match(command):
                    yield ["bash", "-eo", "pipefail", "-c"], command


def prepare(folder):
    shutil.copytree(ROOT / "data", folder / "data")
    (folder / "build").mkdir()
    for name in ("app", "docs"):
        (folder / name).symlink_to(ROOT / name)
    for file in (PRM, *PRM.parent.glob("libprm.so*")):
        (folder / "build" / file.name).symlink_to(file)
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
                    if not can_run(program, text):
                        continue
                    done = subprocess.run(
                        [*program, text], cwd=folder, env=environment, capture_output=True
                    )
                    self.assertEqual(done.returncode, 0, f"{text}\n{done.stderr.decode()}")
                    count += 1
        self.assertGreater(count, len(PAGES))
