"""What the tests of the Python package share."""

import os
import subprocess
import sys
import textwrap
import warnings
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "cli"))

import support  # noqa: E402

DATA = Path(__file__).parents[2] / "data"
OFFICE = DATA / "office.h5"
QUERIES = [((3.05, 12.05), (37.05, 2.55)), ((1.83, 1.9), (37.95, 22.55)), ((3, 12), (-1, 0))]


class PackageTest(support.PrmTest):
    """The test's folder is the current one, and a warning that it does not expect fails it."""

    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        catcher = warnings.catch_warnings()
        catcher.__enter__()
        self.addCleanup(catcher.__exit__, None, None, None)
        warnings.simplefilter("error", UserWarning)

    def script(self, code, python=sys.executable):
        """Runs the code in a process of its own, which must end well. Returns its output."""
        self.write("script.py", textwrap.dedent(code))
        result = subprocess.run(
            [python, "script.py"], capture_output=True, text=True, timeout=support.PATIENCE_S
        )
        self.assertEqual((result.returncode, result.stderr), (0, ""), result.stderr)
        return result.stdout

    def assert_same_file(self, one, other):
        self.assertTrue(self.path(one).read_bytes() == self.path(other).read_bytes(), one)
