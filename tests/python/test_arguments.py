"""Wrong arguments, and the keywords that the type hints promise."""

import numpy as np
import prm
from package_support import OFFICE, PackageTest
from prm import _core, _options

FREE = np.zeros((8, 8))


class Arguments(PackageTest):
    def test_the_hints_know_every_option(self):
        calls = (_options.Building, _options.Touring, _options.Exporting)
        hinted = {keyword for hints in calls for keyword in hints.__annotations__}
        self.assertEqual(hinted, {*_core.KEYWORDS, "progress"})

    def test_each_call_takes_the_keywords_of_its_hints(self):
        roadmap = prm.build(FREE, nodes=5)
        roadmap.save("file.h5")
        for hints, call, *arguments in (
            (_options.ArrayReading, prm.Map, FREE),
            (_options.Reading, prm.Map.load, OFFICE),
            (_options.Robot, roadmap.map.render, "map.png"),
            (_options.Building, prm.build, OFFICE),
            (_options.Loading, prm.load, "file.h5"),
            (_options.Planning, roadmap.plan, (0, 0), (1, 1)),
            (_options.Planning, roadmap.plan_many, (0, 0), (1, 1)),
            (_options.Measuring, roadmap.matrix, (0, 0)),
            (_options.Touring, roadmap.tour, (0, 0)),
            (_options.Machine, roadmap.update),
            (_options.Exporting, roadmap.export, "edges.csv"),
        ):
            call(*arguments, **dict.fromkeys(hints.__annotations__))

    def test_a_wrong_argument_is_a_value_error_that_names_it(self):
        flat, solid = prm.build(FREE, nodes=5), prm.build(np.zeros((3, 8, 8)), nodes=5)
        self.write("text.h5", "no map")
        for words, call in (
            ("did you mean 'robot_radius'", lambda: prm.build(FREE, robot_radios=1)),
            ("robot_radius: expected", lambda: prm.build(FREE, robot_radius=-1)),
            ("robot_radius: expected", lambda: prm.build(FREE, robot_radius=object())),
            ("nodes: ", lambda: prm.build(FREE, nodes=10**12)),
            ("nodes: ", lambda: prm.build(FREE, nodes=True)),
            ("give it to Map", lambda: prm.build(flat.map, resolution=2)),
            ("unknown='free'", lambda: prm.build(FREE - 1)),
            ("progress", lambda: prm.build(FREE, progress="yes")),
            ("waypoints", lambda: prm.build(FREE, waypoints=[(1, np.nan)])),
            ("keep_out must be", lambda: prm.build(FREE, keep_out=FREE)),
            ("^the roadmap has no waypoints", lambda: flat.export("tour.csv", table="tour")),
            ("cells", lambda: prm.build(None)),
            ("not 2D or 3D", lambda: prm.Map([0, 1])),
            ("not 2D or 3D", lambda: prm.Map(0)),
            ("no cells|empty", lambda: prm.Map(np.zeros((0, 4)))),
            ("cells", lambda: prm.Map([[0, 1], [0]])),
            ("complex", lambda: prm.Map(FREE + 0j)),
            ("resolution", lambda: prm.Map(FREE, 0)),
            ("yaw", lambda: prm.Map(FREE, yaw=np.nan)),
            ("text.h5", lambda: prm.Map.load("text.h5")),
            ("office.h5", lambda: prm.load(OFFICE)),
            ("name of a file", lambda: prm.load(3)),
            ("start must be", lambda: flat.plan("ab", (1, 1))),
            ("goal must be", lambda: flat.plan((1, 1), None)),
            ("finite", lambda: flat.plan((1, np.inf), (1, 1))),
            ("the map is 3D", lambda: solid.plan((1, 1), (2, 2))),
            ("the map is 3D", lambda: solid.matrix([(1, 1)])),
            ("no option 'nodes'", lambda: flat.plan((1, 1), (2, 2), nodes=3)),
            ("`acceleration`", lambda: flat.plan((1, 1), (2, 2), speed=1)),
            ("2 starts, but 3 goals", lambda: flat.plan_many(FREE[:2, :2], FREE[:3, :2])),
            (r"points has the shape \(8, 8\)", lambda: flat.tour(FREE)),
            ("list of boxes", lambda: flat.update(block=((1, 1), (2, 2)))),
            ("only z", lambda: flat.update(free=[((1, 1), (np.inf, 2))])),
            ("patches", lambda: flat.update(patches=[(FREE, (0.5, 0))])),
            ("the new map", lambda: flat.update(map=FREE[1:])),
            ("a waypoint", lambda: flat.waypoints.route(0, 0)),
            ("ending", lambda: flat.export("roadmap.doc")),
            ("size", lambda: flat.render("roadmap.png", size=1.5)),
        ):
            with self.subTest(words), self.assertRaisesRegex(ValueError, words):
                call()

    def test_a_matrix_too_large_to_hold_is_past_a_limit(self):
        with self.assertRaises(prm.LimitError):
            prm.build(FREE, nodes=5).matrix(np.ones((1_000_000, 2)))

    def test_save_writes_no_hdf5_under_another_formats_name(self):
        for saved in (prm.Map(FREE), prm.build(FREE, nodes=2)):
            self.assertRaisesRegex(prm.ArgumentError, "site.mat.*h5", saved.save, "site.mat")
        self.assertFalse(self.path("site.mat").exists())

    def test_a_missing_file_is_file_not_found(self):
        self.write_ros_map("site")
        self.path("site.pgm").unlink()
        for call in (
            lambda: prm.load("absent"),
            lambda: prm.build("absent"),
            lambda: prm.build("site.yaml"),
            lambda: prm.build(FREE, keep_out="absent"),
            lambda: prm.build(FREE, waypoints="absent"),
            lambda: prm.build(FREE, nodes_from="absent"),
            lambda: prm.Map(FREE).save("absent/map.h5"),
        ):
            self.assertRaisesRegex(FileNotFoundError, "absent|site.pgm", call)
