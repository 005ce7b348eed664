"""Places and missions in the Python package."""

import pickle

import h5py
import numpy as np
import prm
from site_support import ALPS, PLATEAU, STOPS, SiteTest, site_cells


class Package(SiteTest):
    def test_an_array_with_a_place_gives_the_command_s_mission(self):
        for frame in (ALPS, PLATEAU):
            self.write_site(frame)
            site = prm.Map(site_cells(), 1, frame.corner, **frame.attributes)
            stops = site.from_degrees([frame.degrees(*stop) for stop in STOPS])
            self.assert_near(stops - frame.corner, STOPS)
            roadmap = prm.build(site, waypoints=stops, nodes=50, robot_radius=1)
            roadmap.export(self.path("ours.plan"), speed=4, autopilot="ardupilot")
            self.build("--robot-radius 1")
            self.plan_file("--speed 4 --autopilot ardupilot")
            self.assertEqual(self.path("ours.plan").read_text(), self.path("m.plan").read_text())

    def test_a_map_is_flattened_as_by_the_command(self):
        self.prm("convert site.h5 -o flat.h5 --flatten 490,495")
        loaded = prm.Map.load(self.path("site.h5"), flatten=(490, 495))
        for flat in (loaded, prm.Map(site_cells(), 1, ALPS.corner, flatten=(490, 495))):
            self.assertEqual(flat.cells.tolist(), self.datasets("flat.h5")["occupancy"].tolist())

    def test_the_true_ground_outlasts_a_pickle_and_an_update(self):
        ground = np.full((50, 60), 481.3, np.float32)
        with h5py.File(self.path("site.h5"), "a") as file:
            file["surface/ground"] = file["surface/top"] = ground
        site = pickle.loads(pickle.dumps(prm.Map.load(self.path("site.h5"))))
        roadmap = prm.build(site, nodes=20, robot_radius=1, continuous=True, above_ground=(5, 15))
        roadmap = roadmap.update(block=[ALPS.corner + [(1, 1, 2), (9, 9, 4)]])
        self.assertTrue(roadmap.plan(ALPS.corner + (5, 5, 6.31), ALPS.corner + (5, 15, 16.29)))
        roadmap.map.save(self.path("saved.h5"))
        np.testing.assert_equal(self.datasets("saved.h5")["surface/ground"], ground)

    def test_a_map_keeps_its_place_and_gives_degrees(self):
        site = pickle.loads(pickle.dumps(prm.Map.load(self.path("site.h5"))))
        self.assertEqual((site.crs, site.anchor), ("EPSG:32632", None))
        self.assert_near([ALPS.metres(*at) for at in site.to_degrees(ALPS.corner + STOPS)], STOPS)
        self.assertEqual(prm.Map.load(self.path("site.h5"), anchor=(1, 2, 3)).anchor, (1, 2, 3))
        for convert in (prm.Map.to_degrees, prm.Map.from_degrees):
            with self.assertRaisesRegex(ValueError, "`anchor`"):
                convert(prm.Map([[0]], 1, (0, 0)), (0, 0))
