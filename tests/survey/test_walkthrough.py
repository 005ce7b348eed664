"""Runs the commands of docs/survey.md, and holds their mission against the raw survey."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import laspy
import numpy as np
from scipy.spatial import KDTree
from survey_support import SurveyTest, project

ROOT = Path(__file__).parents[2]
PROGRAMS = {
    "prm": [os.environ.get("PRM_EXECUTABLE", ROOT / "build/prm")],
    "prm-survey": [sys.executable, "-c", "from prm.survey.cli import main; exit(main())"],
}
WAYPOINT, LAND, TAKE_OFF = 16, 21, 22


class Walkthrough(SurveyTest):
    def run_the_page(self):
        script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/survey.md").read_text(), re.S)[1]
        commands = [shlex.split(line) for line in script.replace("\\\n", "").splitlines()]
        self.assertEqual(len(commands), 3)
        (self.folder / "data").symlink_to(ROOT / "data")
        for program, *arguments in commands:
            done = subprocess.run(
                PROGRAMS[program] + arguments, cwd=self.folder, capture_output=True, text=True
            )
            self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_mission_visits_each_stop_and_keeps_clear_of_the_survey(self):
        self.run_the_page()
        self.assertIn("silo", (self.folder / "site.html").read_text())

        mission = json.loads((self.folder / "mission.plan").read_text())["mission"]
        items = [item for item in mission["items"] if item["command"] in (WAYPOINT, LAND, TAKE_OFF)]
        self.assertEqual((items[0]["command"], items[-1]["command"]), (TAKE_OFF, LAND))
        places = np.array([item["params"][4:] for item in items[:-1]])
        places[:, 2] += mission["plannedHomePosition"][2]
        corners = project(places[:, [1, 0, 2]], 4326, 2056)
        flight = np.linspace(corners[:-1], corners[1:], 500).reshape(-1, 3)

        table = ROOT / "data/site_waypoints.csv"
        stops = np.loadtxt(table, delimiter=",", skiprows=2, usecols=(2, 1, 3))
        self.assertLess(KDTree(corners).query(project(stops, 4326, 2056))[0].max(), 0.05)
        points = laspy.read(ROOT / "data/site.laz").xyz
        points = points[points[:, 2] < 600]  # Without the strays.
        self.assertGreater(KDTree(points).query(flight)[0].min(), 3 - 0.05)
        _, below = KDTree(points[:, :2]).query(flight[:, :2])
        self.assertTrue((flight[:, 2] > points[below, 2]).all())
