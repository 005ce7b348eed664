"""Pictures, read back with Pillow: things must be drawn where the world has them."""

import json
import unittest

import numpy as np
from harness import WAYPOINTS, Case, two_rooms
from PIL import Image

PAPER, OBSTACLE = (255, 255, 255), (52, 60, 72)
UNKNOWN, MARGIN = (214, 210, 202), (253, 228, 184)
NODE, ROUTE, START, UNREACHED = (16, 104, 170), (222, 78, 18), (0, 150, 108), (125, 130, 138)
SIZE = 800


class Picture:
    """Finds the frame, so that pixels can be asked for by world position."""

    def __init__(self, path, low, high):
        self.pixels = np.asarray(Image.open(path), int)
        self.low, self.high = low, high
        self.scale = SIZE / max(np.subtract(high, low))
        inked = self.pixels.min(axis=2) < 250
        width, height = np.subtract(high, low) * self.scale
        self.left = np.argmax(inked.sum(axis=0) >= height - 1) + 1
        self.top = np.argmax(inked.sum(axis=1) >= width - 1) + 1

    def at(self, x, y, right=0):
        column = self.left + (x - self.low[0]) * self.scale + right
        return tuple(self.pixels[int(self.top + (self.high[1] - y) * self.scale), int(column)])


class Pictures(Case):
    def render(self, source, *options, low=(0, 0), high=(20, 15)):
        self.prm("render", source, "-o", "out.png", "--size", SIZE, *options)
        return Picture(self.folder / "out.png", low, high)

    def test_a_map_has_y_up_and_shows_unknown_space_and_the_margin(self):
        self.write_map(two_rooms())
        picture = self.render("map.h5", "--robot-radius", 0.4)
        self.assertEqual(picture.at(18.25, 12.75), OBSTACLE)
        self.assertEqual(picture.at(18.25, 12.25), MARGIN)
        self.assertEqual(picture.at(18.25, 2.25), PAPER)
        self.assertEqual(picture.at(6, 10.75), UNKNOWN)

    def test_yaw_turns_the_map(self):
        self.write_map(np.int8([[0, 0, 1], [0, 0, 0]]), resolution=1.0, yaw=np.pi / 2)
        picture = self.render("map.h5", low=(-2, 0), high=(0, 3))
        dark = [(x, y) for x in (-1.5, -0.5) for y in (0.5, 2.5) if picture.at(x, y) == OBSTACLE]
        self.assertEqual(dark, [(-0.5, 2.5)])

    def test_higher_obstacles_are_darker_even_under_a_roof(self):
        cells = np.zeros((6, 30, 40), np.int8)
        cells[:2, :4, :4] = cells[:4, :4, 10:14] = cells[:, :4, 20:24] = 1
        for roof in [0, 1]:
            cells[5] |= roof
            self.write_map(cells)
            picture = self.render("map.h5")
            greys = [sum(picture.at(x, 1)) for x in (11, 6, 1, 16)]
            self.assertEqual(greys, sorted(set(greys)))
        picture = self.render("map.h5", "--layer", 3)
        self.assertEqual([picture.at(x, 1) for x in (1, 6, 11)], [PAPER, OBSTACLE, OBSTACLE])
        self.prm("render", "map.h5", "-o", "out.png", "--layer", 6, status=2)

    def test_the_margin_does_not_hide_a_tall_building(self):
        cells = np.zeros((6, 30, 40), np.int8)
        cells[0] = cells[:5, 4:8, 4:8] = 1
        self.write_map(cells)
        picture = self.render("map.h5", "--robot-radius", 0.4)
        self.assertEqual([picture.at(x, 3) for x in (3, 4.25)], [OBSTACLE, MARGIN])

    def test_a_wall_thinner_than_a_pixel_shows(self):
        cells = np.zeros((300, 4000), np.int8)
        cells[:, 2002] = 1
        self.write_map(cells)
        picture = self.render("map.h5", high=(2000, 150))
        self.assertLess(min(picture.at(1001.25, 75, right)[0] for right in (-1, 0, 1)), 235)

    def test_only_edges_of_the_roadmap_are_drawn(self):
        self.write_map(two_rooms())
        # The last two are near enough for an edge, but the wall lies between them.
        nodes = [(1.25, 2.25), (4.25, 2.25), (8.75, 2.25), (11.75, 2.25)]
        np.savetxt(self.folder / "nodes.csv", nodes, delimiter=",")
        for connect, expected in [("all", [True, True, False]), ("radius:3", [True, False, False])]:
            self.build("--nodes-from", "nodes.csv", "--connect", connect)
            picture = self.render("roadmap.h5")
            self.assertEqual([picture.at(x, 2.25) != PAPER for x in (3, 6, 11)], expected)
            self.assertEqual(picture.at(*nodes[3]), NODE)

    def test_a_given_graph_shows_its_directions_closed_edges_and_speed_zones(self):
        self.write_map(two_rooms())
        rows = "0,1,1.1,2.1,7.1,2.1,1\n2,3,1.1,4.1,7.1,4.1,0\n1,4,,,13.1,2.1,0\n"
        (self.folder / "edges.csv").write_text(f"from,to,from_x,from_y,to_x,to_y,one_way\n{rows}")
        zone = {"type": "Polygon", "coordinates": [[[14, 1], [17, 1], [17, 4], [14, 4]]]}
        feature = {"type": "Feature", "properties": {"speed_limit": 20}, "geometry": zone}
        (self.folder / "slow.json").write_text(json.dumps(feature))
        self.build("--graph", "edges.csv", "--speed-zones", "slow.json")
        picture = self.render("roadmap.h5")
        self.assertEqual(picture.at(1.1, 2.1), NODE)
        arrows = [picture.at(x, y) == NODE for x, y in [(5, 2.1), (3.2, 2.1), (5, 4.1)]]
        self.assertEqual(arrows, [True, False, False])
        dashes = [picture.at(8, 2.1, right) == PAPER for right in range(30)]
        self.assertEqual(set(dashes), {True, False})
        self.assertEqual(picture.at(15, 3), (182, 217, 162))

    def test_a_route_through_free_space_is_not_buried_in_edges(self):
        self.build_rooms()
        self.assertFalse((self.render("roadmap.h5").pixels == NODE).all(axis=2).any())

    def test_waypoints_and_their_tour(self):
        roadmap = self.build_rooms()
        picture = self.render("roadmap.h5")
        colours = [picture.at(*waypoint, right=7) for waypoint in WAYPOINTS]
        self.assertEqual(colours, [ROUTE] * 3 + [UNREACHED] * 2)
        self.assertEqual(roadmap["routes/tour"].tolist(), [0, 2, 1])
        first_leg = roadmap["routes/points"][roadmap["routes/offsets"][1] :]
        self.assertEqual(picture.at(*first_leg[:2, :2].mean(0)), ROUTE)

    def test_waypoints_above_one_another_all_show(self):
        self.write_map(np.zeros((12, 30, 40), np.int8))
        places = [(x, y, z / 2) for x, y in [(0.1, 0.1), (9, 9), (9.3, 9)] for z in range(12)]

        def disc_pixels(waypoints):
            np.savetxt(self.folder / "stops.csv", waypoints, delimiter=",")
            return (
                (self.render("map.h5", "--waypoints", "stops.csv").pixels == ROUTE)
                .all(axis=2)
                .sum()
            )

        apart = [(1 + 2 * (k % 9), 2 + 3 * (k // 9), 0) for k in range(len(places))]
        self.assertAlmostEqual(disc_pixels(places) / disc_pixels(apart), 1, delta=0.02)

    def test_nodes_that_an_update_disabled_are_not_drawn(self):
        self.write_map(two_rooms())
        np.savetxt(self.folder / "nodes.csv", [(1.25, 2.25), (4.25, 2.25)], delimiter=",")
        self.build("--nodes-from", "nodes.csv")
        self.prm("update", "roadmap.h5", "-o", "new.h5", "--block", "3,1,5,3")
        picture = self.render("new.h5")
        self.assertEqual([picture.at(x, 2.25) for x in (1.25, 4.25)], [NODE, OBSTACLE])

    def test_a_planned_route(self):
        self.build_rooms()
        self.prm("plan", "roadmap.h5", "--from", "1.25,7.25", "--to", "18,7.25", "--plot", "p.png")
        pixels = np.asarray(Image.open(self.folder / "p.png"))
        row, column = np.argwhere((pixels == START).all(axis=2))[0]
        band = (pixels[row : row + 20, column + 20 : column + 1300] == ROUTE).all(axis=2)
        self.assertTrue(band.any(axis=0).all())

    def test_extreme_shapes_and_sizes(self):
        for shape in [(1, 1), (1, 5000), (5000, 1)]:
            self.write_map(np.zeros(shape, np.int8), origin=[5e5, -4e6, 0])
            self.build("--nodes", 2)
            self.prm("render", "roadmap.h5", "-o", "out.png", "--size", 100)
            with Image.open(self.folder / "out.png") as image:
                self.assertGreater(max(image.size), 100)
        self.prm("render", "map.h5", "-o", "out.png", "--size", 10**5, status=2)
        self.prm("render", "map.h5", "-o", "out.jpg", status=2)


if __name__ == "__main__":
    unittest.main()
