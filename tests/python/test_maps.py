"""Maps from arrays and files."""

import pickle
import tracemalloc

import numpy as np
import prm
from package_support import DATA, PackageTest, support


class Maps(PackageTest):
    def test_every_type_and_order_gives_the_same_cells(self):
        for shape in ((7, 70), (3, 5, 67)):
            cells = support.scattered_map(1, shape)
            for kind in "? i1 u1 i2 >u2 i4 u4 i8 u8 f2 f4 >f4 f8".split():
                typed = cells.astype(kind)
                spaced = np.repeat(typed, 2, axis=-1)[..., ::2]
                for array in (typed, np.asfortranarray(typed), spaced, typed[::-1].copy()[::-1]):
                    np.testing.assert_array_equal(prm.Map(array).cells, cells, kind, strict=True)
            np.testing.assert_array_equal(prm.Map(cells.tolist()).cells, cells)

    def test_an_array_in_either_order_is_not_copied(self):
        for order in "CF":
            cells = np.zeros((500, 500), order=order)
            tracemalloc.start()
            prm.Map(cells)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            self.assertLess(peak, cells.size)

    def test_values_mean_what_they_do_in_a_file(self):
        values = np.array([[0, 1, -1], [np.nan, 1, 0]])
        self.assertEqual(prm.Map(values).cells.tolist(), [[0, 1, -1], [-1, 1, 0]])
        self.assertEqual(prm.Map(values, free_value=1).cells[0].tolist(), [1, 0, 1])
        self.assertEqual(prm.Map(values, axes="xy").shape, (3, 2))
        masked = np.ma.masked_equal(np.array([[0, 255], [1, 0]], np.uint8), 255)
        self.assertEqual(prm.Map(masked).cells.tolist(), [[0, -1], [1, 0]])
        odds = [[0.1, 0.9], [0.2, 0]]
        self.assertEqual(prm.Map(odds, threshold=0.4).cells.tolist(), [[0, 1], [0, 0]])
        with self.assertWarnsRegex(prm.PrmWarning, "`threshold`") as caught:
            prm.Map(odds)
        self.assertEqual(caught.filename, __file__)

    def test_geometry(self):
        plain = prm.Map(np.zeros((2, 3)))
        self.assertEqual((plain.resolution, plain.origin), ((1, 1, 1), (-0.5, -0.5, -0.5)))
        turned = prm.Map(np.zeros((2, 3)), 0.5, np.array([1, 2]), np.pi / 2)
        self.assertEqual((turned.origin, turned.yaw), ((1, 2, -0.25), np.pi / 2))
        self.assertEqual(repr(turned), "<prm.Map: 3 x 2 cells of 0.5 m>")
        roadmap = prm.build(turned, nodes_from=[(0.9, 3.4)])
        self.assertEqual(roadmap.cells.tolist(), [[2, 0, 0]])

    def test_save_and_render_give_the_commands_files(self):
        site = prm.Map.load(DATA / "depot.yaml", waypoints={"dock": (2, 2), "é": (26, 11)})
        self.write("stops.csv", "name,x,y\ndock,2,2\né,26,11\n")
        self.prm(f"convert {DATA}/depot.yaml -o theirs.h5 --waypoints stops.csv")
        self.prm("render theirs.h5 -o theirs.png --size 200 --robot-radius 0.3")
        site.save("ours.h5")
        site.render("ours.png", size=200, robot_radius=0.3)
        np.testing.assert_equal(self.datasets("ours.h5"), self.datasets("theirs.h5"))
        self.assert_same_file("ours.png", "theirs.png")
        self.assertEqual(prm.Map.load("ours.h5").waypoint_names, ["dock", "é"])

    def test_a_map_does_not_replace_its_source(self):
        self.write_map("site.h5", support.door_map())
        before = self.files()
        with self.assertRaisesRegex(ValueError, "site.h5"):
            prm.Map.load("site.h5").save("./site.h5")
        self.assertEqual(self.files(), before)

    def test_a_pickled_map_gives_the_same_roadmap_file(self):
        cells = support.scattered_map(2, (20, 30, 3))
        site = prm.Map(cells, (0.1, 0.2, 0.3), (1, 2, 3), 0.4, axes="xyz")
        prm.build(site, nodes=50).save("one.h5")
        prm.build(pickle.loads(pickle.dumps(site)), nodes=50).save("other.h5")
        self.assert_same_file("one.h5", "other.h5")
