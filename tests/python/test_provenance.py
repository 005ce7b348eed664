"""Maps and roadmaps remember what they were made from, and how it was read."""

import pickle
import shutil

import numpy as np
import prm
from package_support import DATA, PackageTest, support

CELLS = support.scattered_map(3, (30, 30))


class Sources(PackageTest):
    def assert_kept(self, write, name):
        before = self.files()
        with self.assertRaisesRegex(prm.ArgumentError, f"{name} is a source"):
            write(name)
        self.assertEqual(self.files(), before)

    def test_nothing_that_is_made_of_a_file_replaces_it(self):
        prm.Map(support.door_map()).save("site.h5")
        self.write("stops.csv", "x,y\n0,0\n")
        self.write("nodes.csv", "x,y\n1,0\n")
        site = prm.Map.load("site.h5", waypoints="stops.csv")
        built = prm.build(site, waypoints="stops.csv", nodes_from="nodes.csv")
        built.save("roadmap.h5")
        for roadmap in (built, prm.load("roadmap.h5").update(block=[(9, 9, 10, 10)])):
            self.assert_kept(roadmap.save, "site.h5")
            self.assert_kept(roadmap.export, "stops.csv")
            self.assert_kept(roadmap.export, "nodes.csv")
            for made in (site, roadmap.map, pickle.loads(pickle.dumps(roadmap.map))):
                self.assert_kept(made.save, "site.h5")
                self.assert_kept(prm.build(made, nodes=9).save, "site.h5")

    def test_the_image_of_a_ros_map_is_kept(self):
        for name in ("depot.yaml", "depot.png"):
            shutil.copy(DATA / name, name)
        roadmap = prm.build("depot.yaml", nodes=9)
        self.assert_kept(roadmap.render, "depot.png")
        self.assert_kept(roadmap.map.render, "depot.png")

    def test_the_map_of_an_update_is_kept(self):
        prm.Map(CELLS.T).save("today.h5")
        self.assert_kept(prm.build(CELLS, nodes=9).update(map="today.h5").map.save, "today.h5")

    def test_a_saved_copy_may_be_saved_again(self):
        prm.Map(CELLS).save("site.h5")
        for _ in range(2):
            prm.Map.load("site.h5").save("copy.h5")
        np.testing.assert_equal(prm.Map.load("copy.h5").cells, CELLS)


class NewMaps(PackageTest):
    def test_a_file_or_an_array_is_read_as_the_old_one_was(self):
        old, new = 255 - 255 * CELLS.T.astype(int), 255 - 255 * CELLS[::-1].T.astype(int)
        np.save("old.npy", old)
        np.save("new.npy", new)
        for source in (old, "old.npy"):
            built = prm.build(source, axes="xy", free_value=255, resolution=0.5, nodes=9)
            for roadmap in (built, pickle.loads(pickle.dumps(built))):
                for changed in (new, "new.npy"):
                    np.testing.assert_equal(roadmap.update(map=changed).map.cells, CELLS[::-1])
            plain = built.update(map=CELLS[::-1], axes="yx", threshold=0)
            np.testing.assert_equal(plain.map.cells, CELLS[::-1])

    def test_a_flattened_map_takes_new_cells_in_3d_or_in_2d(self):
        layers = np.stack([CELLS.T, CELLS])
        roadmap = prm.build(layers[::-1], origin=(0, 0, 10), flatten=(11.2, 11.8), nodes=9)
        np.testing.assert_equal(roadmap.map.cells, CELLS.T)
        for cells in (layers, CELLS):
            np.testing.assert_equal(roadmap.update(map=cells).map.cells, CELLS)

    def test_a_map_that_was_read_without_the_old_options_is_refused(self):
        roadmap = prm.build(CELLS.T, axes="xy", nodes=9)
        with self.assertRaisesRegex(prm.InputError, "`axes` xy"):
            roadmap.update(map=prm.Map(CELLS.T))
        for site in (prm.Map(CELLS.T, axes="xy"), prm.Map(CELLS, axes="yx"), roadmap.map):
            np.testing.assert_equal(roadmap.update(map=site).map.cells, CELLS)
