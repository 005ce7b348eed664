"""`prm-survey` behaves as prm's commands do."""

import contextlib
import io
import json
import os
import pty
import signal
import subprocess
import sys
from unittest import mock

import prm
from prm.survey import cli
from survey_support import SurveyTest, site

PROGRAM = "import sys; from prm.survey.cli import main; sys.exit(main())"


class Command(SurveyTest):
    def setUp(self):
        super().setUp()
        self.cloud = self.las(site() + (500_000, 5_200_000, 0), "EPSG:32632")

    def main(self, *arguments, status=0):
        out, log = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(log):
            with mock.patch("signal.signal"):
                self.assertEqual(cli.main(list(map(str, arguments))), status, log.getvalue())
        return out.getvalue(), log.getvalue()

    def process(self, before="", **options):
        command = [sys.executable, "-c", before + PROGRAM, self.cloud, "-o", self.output]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run(command, text=True, timeout=120, **options)

    def test_results_go_to_standard_output_and_warnings_to_standard_error(self):
        out, log = self.main(self.cloud, "-o", self.output)
        self.assertRegex(out, r"resolution +1 m \(chosen")
        self.assertEqual(log, "")
        out, log = self.main(self.cloud, "-o", self.output, "--json", "--crs=EPSG:32633")
        self.assertEqual(json.loads(out)["crs"], "EPSG:32633")
        self.assertRegex(log, "^prm-survey: warning: --crs replaces")
        self.assertEqual(self.main(self.cloud, "-o", self.output, "-q", "--crs=32633"), ("", ""))

    def test_the_command_names_flags_and_python_keywords(self):
        _, log = self.main(self.cloud, "-o", self.output, "--unit=m", status=2)
        self.assertRegex(log, "--unit is for .* give --height-unit$")
        self.refused(
            self.cloud, "^`unit` is for .* give `height_unit`$", prm.ArgumentError, unit="m"
        )
        self.refused(self.cloud, "^`headroom` is -1", prm.ArgumentError, headroom=-1)
        self.assertRegex(self.convert(self.cloud, crs=32633).warnings, "^`crs` replaces")

    def test_each_failure_has_its_status_and_loses_nothing(self):
        self.output.write_text("earlier")
        link = self.folder / "link.h5"
        link.symlink_to(self.cloud)
        other = self.write("other.las", "LASF")
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        for status, words, arguments in [
            (1, "folder does not exist", [self.cloud, "-o", self.folder / "no/map.h5"]),
            (2, "would be lost", [self.cloud, "-o", link]),
            (2, "would be lost", [other, self.cloud, "-o", link]),
            (2, "--margin", [self.cloud, "-o", self.output, "--margin=-1"]),
            (3, f"error: {other}", [self.cloud, other, "-o", self.output]),
            (2, "writes a .h5", [self.cloud, "-o", other]),
            (2, "--resolution", [self.cloud, "-o", self.output, "--resolution=nan"]),
            (2, "--headroom", [self.cloud, "-o", self.output, "--headroom=-1"]),
            (3, "none.las: cannot read it", [self.folder / "none.las", "-o", self.output]),
            (3, "other.las: it is truncated", [other, "-o", self.output]),
            (5, "fits", [self.cloud, "-o", self.output, "--resolution=0.0001"]),
        ]:
            with self.subTest(words):
                out, log = self.main(*arguments, status=status)
                self.assertEqual((out, log.count("\n")), ("", 1))
                self.assertIn(words, log)
        with mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")):
            self.assertIn("make room", self.main(self.cloud, "-o", self.output, status=1)[1])
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def test_a_terminal_gets_bars_and_another_process_the_same_bytes(self):
        self.main(self.cloud, "-o", self.output)
        first = self.output.read_bytes()
        self.output.unlink()
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.assertEqual(self.process(stderr=terminal).returncode, 0)
        self.assertRegex(os.read(screen, 4096), rb"read +\[#+\] 100%")
        self.assertEqual(self.output.read_bytes(), first)

    def test_a_closed_pipe_gets_one_line(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        done = self.process(stdout=writer)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "^prm-survey: error: the map is written.*Broken pipe\n$")

    def test_files_and_options_may_mix_and_an_offset_may_be_negative(self):
        other = self.las(site() + (500_040, 5_200_000, 0), "EPSG:32632", "other.las")
        out, _ = self.main(self.cloud, "--offset", "-5,-3", other, "-o", self.output, "--json")
        report = json.loads(out)
        self.assertEqual((report["origin"], report["size"][0]), ([499_995, 5_199_997, 0], 80))

    def test_a_signal_leaves_no_file(self):
        done = self.process("import os; os.fsync = lambda _: os.kill(os.getpid(), 15); ")
        self.assertEqual((done.returncode, done.stderr), (128 + signal.SIGTERM, ""))
        self.assertEqual(list(self.folder.iterdir()), [self.cloud])

    def test_without_the_extra_it_says_how_to_install_it(self):
        done = self.process("import sys; sys.modules.update(h5py=None, laspy=None); ")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(
            done.stderr, r'^prm-survey: error: .*pip install "prm-planner\[survey\]"\n$'
        )
