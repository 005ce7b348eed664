"""What becomes of points: the solid under them, gaps, and the size of the grid."""

import re
from unittest import mock

import numpy as np
import prm
from laspy import LasReader
from survey_support import BLOCKED, FREE, UNKNOWN, SurveyTest, ground, inside, site


class Fill(SurveyTest):
    def test_all_under_the_surface_is_solid_and_all_above_it_free(self):
        result = self.convert(self.xyz(site()), headroom=5)
        expected = np.zeros((18, 40, 40), np.int8)
        expected[0] = expected[:13, 10:30, 10:20] = BLOCKED
        np.testing.assert_array_equal(result.cells, expected)
        self.assertEqual((list(result.origin), result.crs, result.warnings), ([0, 0, 0], None, ""))
        self.assertEqual(result.report.blocked, expected.sum())

    def test_an_overhang_is_solid_below_unless_the_fill_is_none(self):
        deck = ground(10, z=8.5) + (15, 15, 0)
        cloud = self.xyz(np.vstack([ground(), deck]))
        self.assertEqual(self.convert(cloud).at(deck - (0, 0, 4)), {BLOCKED})
        expected = np.zeros((9, 40, 40), np.int8)
        expected[0] = expected[8, 15:25, 15:25] = BLOCKED
        np.testing.assert_array_equal(self.convert(cloud, fill="none").cells, expected)

    def test_cells_too_fine_for_an_indoor_scan_get_a_warning(self):
        self.assertIn("holes in walls", self.convert(self.xyz(site()), 0.25, fill="none").warnings)

    def test_a_point_on_a_side_lies_in_the_cell_above(self):
        result = self.convert(self.xyz(np.array([[0, 0, 0], [0.3, 2.3, 0.7]])), 0.1, fill="none")
        self.assertEqual(np.argwhere(result.cells).tolist(), [[0, 0, 0], [7, 23, 3]])

    def test_a_small_gap_takes_its_highest_side_and_a_large_one_is_unknown(self):
        points = site()
        holes = inside(points, (19, 14), (21, 16)) | inside(points, (25, 5), (35, 15))
        result = self.convert(self.xyz(points[~holes]))
        self.assertEqual(result.at([[19.5, 15, 12.5], [20.5, 15, 12.5]]), {BLOCKED})
        self.assertEqual(result.at([[19.5, 15, 13.5], [21.5, 15, 1.5]]), {FREE})
        self.assertEqual(result.report.filled_columns, 4)
        self.assertTrue((result.cells[:, 5:15, 25:35] == UNKNOWN).all())
        self.assertEqual(result.report.unknown, 100 * len(result.cells))

    def test_cells_finer_than_the_points_leave_no_way_into_a_building(self):
        points = np.random.default_rng(0).uniform(0, 40, (1600, 3)) * (1, 1, 0)
        points[inside(points, (10, 10), (30, 30)), 2] = 12
        result = self.convert(self.xyz(points), 0.25, headroom=1)
        self.assertTrue((result.cells[:48, 48:112, 48:112] == BLOCKED).all())

    def test_a_return_through_a_roof_digs_no_shaft(self):
        points = site()
        points[inside(points, (15, 20), (16, 21)), 2] = 0.2
        self.assertEqual(self.convert(self.xyz(points)).at([15.5, 20.5, 12.5]), {BLOCKED})


class Size(SurveyTest):
    def test_the_chosen_resolution_follows_the_points(self):
        for spacing, resolution in ((0.1, 0.2), (2, 4)):
            result = self.convert(self.xyz(ground(60 * spacing, spacing)), None)
            self.assertEqual((result.resolution[0], result.report.unknown), (resolution, 0))

    def test_a_grid_past_the_limits_names_the_finest_round_size_that_fits(self):
        points = np.array([[0, 0, 0], [100_000, 1, 1]])
        message = self.refused(self.xyz(points), "100,001 x 2 x 2", prm.LimitError, headroom=0)
        self.assertEqual(re.search(r"`resolution` (\S+) fits", message)[1], "2")
        self.assertEqual(self.convert(self.xyz(points), 2, headroom=0).report.size, (50_001, 1, 1))

    @mock.patch("prm.survey.readers.las.PIECE_POINTS", 1000)
    def test_the_header_is_enough_to_refuse(self):
        cloud = self.las(site())
        spy = mock.create_autospec(LasReader.read_points, side_effect=LasReader.read_points)
        with mock.patch.object(LasReader, "read_points", spy):
            self.refused(cloud, "`resolution` .* fits", prm.LimitError, resolution=0.001)
        self.assertEqual(spy.call_count, 1)

    def test_pieces_give_the_map_of_the_whole(self):
        cloud = self.las(np.vstack([[5, 5, 300], site()]))
        whole = self.convert(cloud)
        with mock.patch("prm.survey.readers.las.PIECE_POINTS", 700):
            self.assert_same(self.convert(cloud), whole)
