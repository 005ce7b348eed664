"""Meshes and scenes."""

import itertools
import warnings

import numpy as np
import prm.survey
import trimesh
from survey_support import BLOCKED, FREE, UNKNOWN, SurveyTest


def reaches(triangle, cell):
    """Whether anything is left of the triangle once it is cut to the cell."""
    polygon = list(triangle - cell - 0.5)
    for axis, sign in itertools.product(range(3), (1, -1)):
        cut = []
        for a, b in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            over_a, over_b = sign * a[axis] - 0.5, sign * b[axis] - 0.5
            if over_a <= 0:
                cut.append(a)
            if over_a * over_b < 0:
                cut.append(a + (b - a) * over_a / (over_a - over_b))
        polygon = cut
    return bool(polygon)


def box(low, high):
    return trimesh.creation.box(bounds=np.array([low, high]))


FLOOR = box((0.5, 0.5, 0.25), (19.5, 9.5, 0.5))
TOWER = box((4.5, 2.5, 0.25), (7.5, 4.5, 9.5))


class Meshes(SurveyTest):
    def obj(self, corners):
        faces = np.arange(1, len(corners) + 1).reshape(-1, 3)
        lines = [f"v {x} {y} {z}" for x, y, z in corners] + [f"f {a} {b} {c}" for a, b, c in faces]
        return self.write("mesh.obj", "\n".join(lines))

    def assert_is_the_tower(self, result):
        expected = np.zeros((40, 10, 20), np.int8)
        expected[0] = expected[:10, 2:5, 4:8] = BLOCKED
        np.testing.assert_array_equal(result.cells, expected)
        self.assertEqual(list(result.origin), [0, 0, 0])

    def test_exactly_the_cells_that_a_triangle_reaches_are_blocked(self):
        random = np.random.default_rng(0)
        for shape in ("any", "sliver", "line", "upright", "level") * 3:
            triangle = random.uniform(0, 7, (3, 3))
            match shape:
                case "sliver":
                    triangle[2] = triangle[1] + 1e-4
                case "line":
                    triangle[2] = triangle[1]
                case "upright":
                    triangle[2, :2] = triangle[1, :2]
                case "level":
                    triangle[:, 2] = 3.3
            with self.subTest(shape):
                result = self.convert(self.obj(triangle), fill="none", unit="m")
                cells = np.ndindex(result.cells.shape)
                expected = [reaches(triangle, result.origin + cell[::-1]) for cell in cells]
                np.testing.assert_array_equal(result.cells.ravel(), expected)

    def test_a_long_thin_triangle_leaves_no_hole(self):
        ends = np.array([[0.1, 0.2, 0.3], [300.4, 200.5, 50.6]])
        result = self.convert(self.obj([*ends, ends[1] + 0.001]), fill="none")
        self.assertEqual(result.at(np.linspace(*ends, 20_000)), {BLOCKED})
        self.assertLess(result.report.blocked, 600)

    def test_each_format(self):
        for ending in ("obj", "stl", "off", "ply"):
            with self.subTest(ending):
                path = self.folder / f"mesh.{ending}"
                (FLOOR + TOWER).export(path)
                self.assert_is_the_tower(self.convert(path))
                if ending in ("stl", "ply"):
                    path.write_bytes(path.read_bytes()[:-40])
                    self.refused(path, "truncated")

    def test_a_face_without_its_vertex_is_refused(self):
        mesh = trimesh.Trimesh(np.eye(3), [[0, 1, 7]], process=False)
        self.refused(self.write("mesh.ply", mesh.export(file_type="ply")), "missing vertex")

    def test_a_gltf_scene_has_y_up_and_nested_transforms(self):
        move = trimesh.transformations.translation_matrix
        scene = trimesh.Scene()
        scene.graph.update(
            "site", matrix=trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0))
        )
        scene.add_geometry(FLOOR, parent_node_name="site")
        half = box((0, 0, 0), (3, 2, 4.5))
        scene.add_geometry(half, "low", "half", "site", move((4.5, 2.5, 0.25)))
        scene.graph.update("high", "low", matrix=move((0, 0, 4.75)), geometry="half")
        self.assert_is_the_tower(
            self.convert(self.write("scene.glb", scene.export(file_type="glb")))
        )

    def test_a_warning_blames_the_caller_and_may_be_an_error(self):
        path = self.write("loose.obj", FLOOR.export(file_type="obj") + "v 90 0 0\n")
        with self.assertWarnsRegex(prm.PrmWarning, "dropped 1 vertices") as caught:
            prm.survey.convert(path, self.output, resolution=1)
        self.assertEqual(caught.filename, __file__)
        with warnings.catch_warnings(), self.assertRaises(prm.PrmWarning):
            warnings.simplefilter("error", prm.PrmWarning)
            prm.survey.convert(path, self.output, resolution=1)

    def test_a_vertex_of_no_face_over_the_mesh_is_an_obstacle(self):
        path = self.write("loose.obj", FLOOR.export(file_type="obj") + "v 5.5 5.5 20\n")
        self.assertEqual(self.convert(path).top_at(5.5, 5.5), 20)

    def test_a_mesh_on_its_side_gets_the_hint_however_tall(self):
        for height in (3, 9.5, 25):
            upright = FLOOR + box((4.5, 2.5, 0.25), (7.5, 4.5, height))
            self.assertEqual(self.convert(self.obj(upright.triangles.reshape(-1, 3))).warnings, "")
            path = self.obj(upright.triangles.reshape(-1, 3)[:, [0, 2, 1]] * (1, 1, -1))
            self.assertIn("up='y'", self.convert(path).warnings)
            self.assertEqual(self.convert(path, up="y").warnings, "")

    def test_a_margin_is_free_and_a_yard_stays_unknown(self):
        ring = trimesh.creation.annulus(5, 9.7, 10).apply_translation((10, 10, 5.2))
        path = self.obj(ring.triangles.reshape(-1, 3))
        plain = self.convert(path)
        self.assertEqual(plain.at([[0.5, 0.5, 5], [10, 10, 5]]), {UNKNOWN})
        for margin, cells in ((0.5, 1), (6, 6)):
            result = self.convert(path, margin=margin)
            self.assertEqual(list(result.origin), [-cells, -cells, 0])
            inner = result.cells[:, cells:-cells, cells:-cells]
            np.testing.assert_array_equal(inner == BLOCKED, plain.cells == BLOCKED)
            self.assertEqual(np.count_nonzero(result.cells), np.count_nonzero(inner))
            self.assertEqual(result.at([10, 10, 5]), {UNKNOWN})
            self.assertTrue(np.isnan(result.ground[0]).all())
        self.assertEqual(result.at([0.5, 0.5, 5]), {FREE})

    def test_a_line_in_a_scene_is_an_obstacle(self):
        ends = np.array([[0.5, 5.5, -0.5], [19.5, 5.5, -9.5]])
        scene = trimesh.Scene([box((0, 0, -10), (20, 0.5, 0)), trimesh.load_path(ends[None])])
        result = self.convert(self.write("scene.glb", scene.export(file_type="glb")), fill="none")
        wire = np.linspace(*ends, 50)[:, [0, 2, 1]] * (1, -1, 1)
        self.assertEqual((result.at(wire), result.at(wire - (0, 0, 2))), ({BLOCKED}, {FREE}))

    def test_between_buildings_without_ground_all_is_unknown(self):
        path = self.folder / "town.stl"
        (TOWER + box((30, 30, 0), (35, 35, 5))).export(path)
        result = self.convert(path)
        self.assertEqual(result.at([20, 20, 20]), {UNKNOWN})
        self.assertIn("unknown='free'", result.warnings)
