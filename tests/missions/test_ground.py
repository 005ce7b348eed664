"""A survey's true heights: how they are kept, and how home and the take-off go by them."""

import h5py
import numpy as np
from site_support import ALPS, SiteTest

FAR = (30, 25, 40)


def slope(rise=0.3, side=1):
    """The highest ground in each column of 60 x 48 m, which rises along x from 2.2 m."""
    x = side * np.arange(1, 60 // side + 1)
    return np.tile(2.2 + rise * x, (48 // side, 1))


class Ground(SiteTest):
    def write_survey(self, ground, top=None, side=1):
        top = ground if top is None else top
        floors = side * np.arange(60 // side)[:, None, None]
        self.write_map("site.h5", np.where(np.isnan(top), -1, floors <= top), side, ALPS.corner)
        with h5py.File(self.path("site.h5"), "a") as file:
            file["occupancy"].attrs.update(ALPS.attributes)
            file["surface/ground"] = np.float32(ground + ALPS.corner[2])
            file["surface/top"] = np.float32(top + ALPS.corner[2])

    def home_of(self, home, options="--robot-radius 3"):
        self.write_stops([home, FAR])
        self.build(options)
        return self.track(self.items())[0]

    def assert_refused(self, home, *words, options="--robot-radius 3"):
        self.write_stops([home, FAR])
        self.build(options)
        self.refused("export r.h5 -o m.plan", 3, "waypoint 1", *words)

    def test_it_is_kept_through_convert_build_batch_and_update(self):
        ground = slope()
        ground[0, 0] = np.nan
        self.write_survey(ground, ground + 0.25)
        given = self.datasets("site.h5")
        self.prm("convert site.h5 -o copy.h5")
        self.prm("build copy.h5 -o r.h5 --nodes 20")
        self.write_map("cells.h5", given["occupancy"], origin=ALPS.corner)
        self.prm("update r.h5 -o u.h5 --map cells.h5 --crs EPSG:32632")
        self.prm("batch site.h5 --out-dir out --nodes 20")
        [batched] = self.path("out").glob("*.h5")
        for name in ("surface/ground", "surface/top"):
            for file in ("r.h5", "u.h5", batched):
                np.testing.assert_equal(self.datasets(file)[f"map/{name}"], given[name])

        self.write_survey(ground + 0.1)
        self.prm("update r.h5 -o u.h5 --map site.h5")
        self.assert_near(self.datasets("u.h5")["map/surface/top"] - 480, ground + 0.1)

    def test_it_moves_with_the_cells(self):
        self.write_survey(slope())
        self.prm("convert site.h5 -o moved.h5 --origin 720000,5250000,100 --resolution 2")
        self.assert_near(self.datasets("moved.h5")["surface/ground"], 100 + 2 * slope())
        self.refused("convert site.h5 -o turned.h5 --axes zxy", 3, "--axes", "/surface")

    def test_heights_that_do_not_fit_the_map_are_refused(self):
        for wrong in (slope()[1:], slope() * np.inf):
            self.write_survey(slope())
            with h5py.File(self.path("site.h5"), "a") as file:
                del file["surface/top"]
                file["surface/top"] = wrong
            self.refused("info site.h5", 3, "site.h5", "/surface/top", "48 x 60")

    def test_a_home_on_a_slope_has_its_true_height(self):
        for side, rise in [(1, 0.3), (1, 0.7), (6, 0.3), (6, 0.6)]:
            with self.subTest(side=side, rise=rise):
                self.write_survey(slope(rise, side), side=side)
                home = (18.4, 25, 2.2 + 18.4 * rise)
                self.assert_near(self.home_of(home), home)
                self.assertNotIn("warning", self.log)

    def test_under_a_home_in_the_air_the_flight_is_never_too_low(self):
        self.write_survey(slope(side=6), side=6)
        for x in (18.1, 21, 23.9):
            for z in (12, 30):
                self.assert_near(self.home_of((x, 25, z)), (x, 25, 2.2 + 18 * 0.3))
                self.assertIn("1.80 m higher", self.log)

    def test_what_stands_a_metre_above_the_slope_forbids_a_take_off(self):
        home = (20.5, 25.5, 2.2 + 20.5 * 0.3)
        for x, y in [(18, 25), (22, 25), (20, 27), (20, 25)]:
            for is_classed in (True, False):
                with self.subTest(x=x, y=y, is_classed=is_classed):
                    top = slope()
                    top[y, x] += 1.8
                    self.write_survey(slope() if is_classed else top, top)
                    self.assert_refused(home)
        top = slope()
        top[27, 20] += 0.9
        top[25, 24] += 15
        self.write_survey(slope(), top)
        self.assert_near(self.home_of(home), home)

    def test_a_tree_within_the_pad_s_own_layer_is_seen(self):
        top = slope(0, 6)
        top[4, 2] += 2.5
        self.write_survey(slope(0, 6), top, side=6)
        self.assert_refused((19, 27, 2.2), "way up")
        self.assert_refused((19, 27, 2.2), "way up", options="--robot-radius 3 --snap 20")
        self.assert_refused((19, 27, 30), "way up")
        self.assert_near(self.home_of((21.5, 27, 2.2)), (21.5, 27, 2.2))

    def test_a_roof_serves_as_a_pad(self):
        top = slope(0)
        top[15:35, 10:30] = 14.6
        self.write_survey(slope(0), top)
        self.assert_near(self.home_of((11, 25, 14.6)), (11, 25, 14.6))
        self.assert_refused((20, 25, 2.2), "way up")

    def test_a_refusal_tells_where_the_ground_is(self):
        ground = slope(0)
        ground[:5] = np.nan
        self.write_survey(ground)
        self.assert_refused((20, 25, -3), "under the ground", "482.20")
        self.assert_refused((20, 2, 2.2), "not known")

    def test_plan_and_matrix_lift_an_end_on_the_ground_as_build_does(self):
        self.write_survey(slope(side=6), side=6)
        home = (18.4, 25, 2.2 + 18.4 * 0.3)
        for options in ("--continuous=false", "--continuous", "--above-ground 15,40"):
            with self.subTest(options):
                self.write_stops([home, FAR])
                self.build(f"--robot-radius 3 {options}")
                built = self.datasets("r.h5")
                self.prm("matrix r.h5 --points stops.csv -o lengths.npy")
                lengths = np.load(self.path("lengths.npy"))
                np.testing.assert_allclose(lengths, built["routes/length"], rtol=0.05)

                self.prm(f"build site.h5 -o bare.h5 --nodes 50 --robot-radius 3 {options}")
                start, goal = (",".join(map(str, ALPS.corner + at)) for at in (home, FAR))
                for file in ("r.h5", "bare.h5"):
                    route = self.json(f"plan {file} --from {start} --to {goal}")
                    self.assert_near(route["points"], built["routes/points"])
