"""The oracle of the random pipelines gives answers that are known, and finds faults."""

import unittest
from dataclasses import replace

import numpy as np
from oracle import World, segment_to_box


def wall_with_door(**robot):
    """The wall stands from x = 10 to 11, and the door is open from y = 4 to 7."""
    cells = np.zeros((21, 11, 1), np.int8)
    cells[10, :4] = cells[10, 7:] = 1
    return World(cells, np.ones(3), np.array([0, 0, -0.5]), **robot)


class Oracle(unittest.TestCase):
    def test_the_distance_to_a_box_is_the_least_along_the_segment(self):
        start, end, low = np.random.default_rng(0).integers(-6, 6, (3, 500, 3)) / 2
        along = start + np.linspace(0, 1, 2001)[:, None, None] * (end - start)
        sampled = np.linalg.norm(along - along.clip(low, low + 1), axis=2).min(0)
        exact = segment_to_box(start, end, low, low + 1)
        self.assertTrue((exact <= sampled + 1e-12).all())
        np.testing.assert_allclose(exact, sampled, atol=3e-3)

    def test_a_line_needs_the_radius(self):
        through = np.array([(3, 5.5, 0), (18, 5.5, 0)])
        world = wall_with_door(radius=1.5, continuous=True)
        self.assertIsNone(world.fault_of(through))
        self.assertIn("1.5 m", replace(world, radius=1.501).fault_of(through))
        self.assertIn("0.0 m", wall_with_door().fault_of(np.array([(9, 3, 0), (11, 5, 0)])))
        by_the_side = np.array([(1, 5.5, 0)])
        self.assertIsNone(world.fault_of(by_the_side))
        self.assertIn("1.0 m", replace(world, sides_are_walls=True).fault_of(by_the_side))

    def test_a_way_is_sure_only_with_room_to_spare(self):
        ends = np.array([(3.5, 5.5, 0), (18.5, 5.5, 0)])
        for radius, continuous, length in [
            (1, False, 15),
            (1.01, False, np.inf),
            (1.09, True, 15),
            (1.11, True, np.inf),
        ]:
            world = wall_with_door(radius=radius, continuous=continuous)
            self.assertEqual(world.sure_lengths(ends)[0, 1], length)
