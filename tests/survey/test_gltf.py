"""Each way in which glTF can put a tower on a floor."""

import base64
import json
import struct

import DracoPy
import numpy as np
import trimesh
from survey_support import SurveyTest

COMPONENTS = {"int16": 5122, "uint16": 5123, "float32": 5126}
FLOOR = trimesh.creation.box(bounds=[(0, -1, -40), (40, 0, 0)])
TOWER = trimesh.creation.box(bounds=[(10.5, 0, -22.5), (13.5, 20, -20.5)])
CUBE = trimesh.creation.box((2, 2, 2))
CUBE_TO_TOWER = {"translation": [12, 10, -21.5], "scale": [1.5, 10, 1]}


class Scene:
    """A floor, to which each test adds."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}]}
        self.buffer = b""
        self.add("nodes", mesh=self.mesh(FLOOR.vertices, FLOOR.faces))

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        offset, self.buffer = len(self.buffer), self.buffer + data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **more)

    def accessor(self, rows, kind="float32", **more):
        rows = np.array(rows, kind).reshape(len(rows), -1)
        shape = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[rows.shape[1]]
        item = {"componentType": COMPONENTS[kind], "count": len(rows), "type": shape}
        return self.add("accessors", **{"bufferView": self.view(rows.tobytes()), **item, **more})

    def mesh(self, positions, corners, **more):
        index = positions if isinstance(positions, int) else self.accessor(positions)
        indices = self.accessor(np.ravel(corners), "uint16")
        primitive = {"attributes": {"POSITION": index}, "indices": indices, **more}
        return self.add("meshes", primitives=[primitive])

    def text(self, **buffer):
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.buffer), **buffer}]})

    def glb(self):
        text = self.text().encode()
        chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.buffer))
        body = b"".join(struct.pack("<I", len(data)) + name + data for name, data in chunks)
        return b"glTF" + struct.pack("<II", 2, len(body) + 12) + body


class Gltf(SurveyTest):
    def setUp(self):
        super().setUp()
        self.scene = Scene()

    def map(self):
        return self.convert(self.write("scene.glb", self.scene.glb()))

    def assert_is_the_tower(self, result):
        expected = np.zeros((41, 41))
        expected[20:23, 10:14] = 20
        np.testing.assert_allclose(result.top, expected, atol=0.01)

    def test_a_buffer_may_be_inside_inline_or_beside(self):
        scene = self.scene
        scene.add("nodes", mesh=scene.mesh(TOWER.vertices, TOWER.faces))
        inline = "data:application/octet-stream;base64," + base64.b64encode(scene.buffer).decode()
        self.write("the data.bin", scene.buffer)
        self.assert_is_the_tower(self.map())
        for uri in (inline, "the%20data.bin"):
            self.assert_is_the_tower(self.convert(self.write("a.gltf", scene.text(uri=uri))))
        self.refused(self.write("a.gltf", scene.text(uri="gone.bin")), "'gone.bin' is missing")
        self.write("short.bin", scene.buffer[:-9])
        self.refused(self.write("a.gltf", scene.text(uri="short.bin")), "truncated")
        self.refused(self.write("a.glb", scene.glb()[:-9]), "truncated")

    def test_instances(self):
        scene = self.scene
        moves = {
            "TRANSLATION": scene.accessor([(6, 0, -6), (30, 0, -10)]),
            "ROTATION": scene.accessor(
                [(0, 0, 0, 32767), (0, 0, 23170, 23170)], "int16", normalized=True
            ),
            "SCALE": scene.accessor([(1, 15, 1), (7, 1, 1)]),
        }
        extensions = {"EXT_mesh_gpu_instancing": {"attributes": moves}}
        mesh = scene.mesh(CUBE.vertices, CUBE.faces)
        scene.add("nodes", mesh=mesh, translation=[0, 0, -10], extensions=extensions)
        result = self.map()
        self.assertEqual([result.top_at(*p) for p in ((6, 16), (30, 20), (34, 20))], [15, 7, 0])
        self.assertEqual(result.report.read, {"triangles": 36})

    def test_a_sparse_accessor(self):
        scene, high = self.scene, np.flatnonzero(TOWER.vertices[:, 1])
        sparse = {
            "count": 4,
            "indices": {"bufferView": scene.view(np.uint16(high).tobytes()), "componentType": 5123},
            "values": {"bufferView": scene.view(np.float32(TOWER.vertices[high]).tobytes())},
        }
        flat = scene.accessor(TOWER.vertices * (1, 0, 1), sparse=sparse)
        scene.add("nodes", mesh=scene.mesh(flat, TOWER.faces))
        self.assert_is_the_tower(self.map())

    def test_morph_weights_of_the_mesh_or_else_of_the_node(self):
        scene = self.scene
        targets = [{"POSITION": scene.accessor(TOWER.vertices * (0, 2, 0))}]
        mesh = scene.mesh(TOWER.vertices * (1, 0, 1), TOWER.faces, targets=targets)
        scene.json["meshes"][mesh]["weights"] = [0.5]
        scene.add("nodes", mesh=mesh)
        self.assert_is_the_tower(self.map())
        scene.json["nodes"][1]["weights"] = [1]
        self.assertEqual(self.map().top_at(12, 21), 40)

    def test_normalized_integers_with_a_stride(self):
        scene, rows = self.scene, np.int16(np.c_[CUBE.vertices * 32767, np.ones(8)])
        view = scene.view(rows.tobytes(), byteStride=8)
        positions = scene.accessor(rows[:, :3], "int16", bufferView=view, normalized=True)
        scene.add("nodes", mesh=scene.mesh(positions, CUBE.faces), **CUBE_TO_TOWER)
        self.assert_is_the_tower(self.map())

    def test_draco(self):
        scene, name = self.scene, "KHR_draco_mesh_compression"
        view = scene.view(DracoPy.encode(np.array(TOWER.vertices), np.array(TOWER.faces)))
        positions = scene.add("accessors", componentType=5126, count=8, type="VEC3")
        mesh = scene.mesh(positions, TOWER.faces, extensions={name: {"bufferView": view}})
        scene.add("nodes", mesh=mesh)
        scene.json["extensionsRequired"] = [name, "KHR_materials_unlit"]
        self.assert_is_the_tower(self.map())

    def test_a_second_scene_and_a_node_with_a_camera(self):
        scene = self.scene
        scene.json["scenes"] = [{"nodes": [0]}, {"nodes": [1]}]
        scene.add("nodes", mesh=scene.mesh(TOWER.vertices, TOWER.faces), camera=0)
        self.assert_is_the_tower(self.map())

    def test_each_mode_draws_its_own_part_of_a_square(self):
        square = [(5.5, 9, -5.5), (25.5, 9, -5.5), (25.5, 9, -25.5), (5.5, 9, -25.5), (1, 50, -1)]
        # A corner, the first, second and last side, and two places inside.
        places = [(5, 5), (15, 5), (25, 15), (5, 15), (8, 15), (22, 15)]
        for mode, corners, expected in [
            (0, (0, 1, 2, 3), "9-----"),
            (1, (0, 1, 2, 3), "99----"),
            (2, (0, 1, 2, 3), "9999--"),
            (3, (0, 1, 2, 3), "999---"),
            (5, (0, 1, 3, 2), "999999"),
            (6, (0, 1, 2, 3), "999999"),
        ]:
            self.scene = Scene()
            self.scene.add("nodes", mesh=self.scene.mesh(square, corners, mode=mode))
            result = self.map()
            found = "".join("9" if result.top_at(*place) else "-" for place in places)
            self.assertEqual((found, result.report.heights[1]), (expected, 9), mode)

    def test_what_cannot_be_read_whole_is_refused(self):
        for change, words in [
            ({"extensionsRequired": ["EXT_meshopt_compression"]}, "needs the extension"),
            ({"extensions": {"CESIUM_RTC": {"center": [4.2e6, 7e5, 4.7e6]}}}, "centred on the"),
            ({"nodes": [{"mesh": 0, "skin": 0}]}, "skeleton"),
            ({"nodes": [{"mesh": 0, "children": [0]}]}, "own ancestor"),
            ({"asset": {"version": "1.0"}}, "as glTF 2.0"),
        ]:
            self.scene = Scene()
            self.scene.json.update(change)
            self.refused(self.write("a.glb", self.scene.glb()), words)

    def test_a_mesh_without_a_place_gets_a_warning(self):
        self.scene.mesh(TOWER.vertices, TOWER.faces)
        self.assertIn("place to 1 of its meshes", self.map().warnings)
