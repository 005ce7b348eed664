"""Each way to write a mesh as OBJ, PLY, OFF or STL gives the same map."""

import re
import struct
from unittest import mock

import numpy as np
from survey_support import BLOCKED, FREE, SurveyTest

# A floor, a roof of five corners, a triangle on edge, and the two ends of a wire.
VERTICES = [
    *[(0.5, 0.5, 0.5), (39.5, 0.5, 0.5), (39.5, 19.5, 0.5), (0.5, 19.5, 0.5)],
    *[(5.5, 5.5, 25), (9.5, 5.5, 25), (11.5, 7.5, 25), (9.5, 9.5, 25), (5.5, 9.5, 25)],
    *[(30.5, 5.5, 0.5), (30.5, 9.5, 0.5), (30.5, 7.5, 8)],
    *[(0.5, 15.5, 20), (39.5, 15.5, 20)],
]
FACES = [(0, 1, 2, 3), (4, 5, 6, 7, 8), (9, 10, 11)]
WIRE = (12, 13)


def lines(rows, start=""):
    return "".join(start + " ".join(map(str, row)) + "\n" for row in rows)


def counted(rows):
    return [(len(row), *row) for row in rows]


def obj():
    faces = [np.add(face, 1) for face in FACES]
    return lines(VERTICES, "v ") + lines(faces, "f ") + "l 13 14\n"


def ply(encoding, elements):
    """Each element is its name, its properties, struct's codes for one record, and its records."""
    header, body = f"ply\nformat {encoding} 1.0\n", b""
    for name, properties, codes, records in elements:
        header += f"element {name} {len(records)}\n" + lines([[p] for p in properties], "property ")
        for record in records:
            fixed = codes.replace("*", str(len(record) - len(codes) + 2))
            packed = struct.pack((">" if "big" in encoding else "<") + fixed, *record)
            body += lines([record]).encode() if encoding == "ascii" else packed
    return f"{header}end_header\n".encode() + body


POINTS = ("vertex", ["double x", "double y", "float z"], "ddf", VERTICES)
EDGES = ("edge", ["int vertex1", "int vertex2"], "ii", [WIRE])
ENCODINGS = ("ascii", "binary_little_endian", "binary_big_endian")


class MeshFormats(SurveyTest):
    def assert_is_the_site(self, name, content):
        result = self.convert(self.write(name, content))
        places = [(7, 7), (11, 7), (30.5, 7.5), (20, 15.5), (20, 10)]
        self.assertEqual([result.top_at(*place) for place in places], [25, 25, 8, 20, 0.5])
        self.assertEqual((result.report.unknown, result.warnings), (0, ""))

    def test_obj(self):
        relative = (
            lines(VERTICES[:4], "v ")
            + "f -4 -3 -2 -1\no roof\n"
            + lines(VERTICES[4:], "v ")
            + "f -10 -9 -8 -7 -6\nf -5 -4 -3\nl -2 -1"
        )
        for way, text in {
            "relative": relative,
            "counted": "# Vertices: 14\n# Faces: 3\n" + obj(),
            "indented": obj().replace("\n", "\n  "),
            "tabs and CRLF": obj().replace(" ", "\t").replace("\n", " \r\n"),
            "CR": obj().replace("\n", "\r"),
            "comments": "# made in C:\\scans\\\n" + obj().replace("\n", " # f 1 2\n"),
            "continued": obj().replace(" 7 ", " 7 \\\n ").replace("v 9.5", "v \\\n9.5"),
            "textured": "vt 0 0\nvn 0 0 1\n"
            + re.sub(r"(?<=f )(\d+) (\d+)", r"\1/1/1 \2//1", obj()),
            "coloured": re.sub(r"(v .*)", r"\1 0.1 0.2 0.3", obj()),
            "decimal commas": obj().replace(".", ","),
            "byte order mark": "\ufeff" + obj(),
            "UTF-16": obj().encode("utf-16"),
        }.items():
            for size in (1 << 20, 9):
                with self.subTest(way), mock.patch("prm.survey.readers.obj.PIECE_CHARACTERS", size):
                    self.assert_is_the_site("a.obj", text)

    def test_ply(self):
        for encoding in ENCODINGS:
            properties = ["list uchar uint vertex_index", "uchar flags"]
            faces = ("face", properties, "B*IB", [(*row, 7) for row in counted(FACES)])
            strip = (0, 1, 3, 2, -1, 4, 8, 5, 7, 6, -1, 9, 10, 11)
            strips = ("tristrips", ["list int int vertex_indices"], "i*i", counted([strip]))
            camera = ("camera", ["float focal"], "f", [(35,)])
            for elements in ([POINTS, faces, EDGES], [camera, EDGES, strips, POINTS]):
                with self.subTest(encoding):
                    content = ply(encoding, elements)
                    self.assert_is_the_site("a.ply", content)
                    self.refused(self.write("a.ply", content[:-6]), "truncated")
                    self.refused(self.write("a.ply", content + b"1 2 3 4"), "header says")

    def test_off(self):
        vertices, faces = lines(VERTICES), lines(counted([*FACES, WIRE]))
        coloured = (
            (vertices + "\n" + faces).replace("\n", " 9 9 9 255\n").replace("\n 9 9 9 255", "")
        )
        for text in (
            f"OFF\n# a site\n14 4 0\n\n{vertices}{faces}",
            f"OFF14 4 0\n{vertices}{faces}",
            f"COFF\n14 4 0\n{coloured}",
        ):
            self.assert_is_the_site("a.off", text)
        self.refused(self.write("a.off", f"OFF\n14 5 0\n{vertices}{faces}"), "18 of its 19")
        self.refused(self.write("a.off", f"OFF\n14 3 0\n{vertices}{faces}"), "header says 17")
        self.refused(self.write("a.off", f"OFF\n14 4 0\n{vertices}{faces[:-3]}"), "truncated")

    def test_stl(self):
        triangles = [(0, 1, 2), (0, 2, 3), (4, 5, 7), (4, 7, 8), (5, 6, 7), FACES[2], (12, 13, 13)]
        corners = np.array(VERTICES)[triangles]
        facet = "facet normal 0 0 1\n outer loop\n{} endloop\nendfacet\n"
        text = "".join(f"solid a\n{facet.format(lines(c, '  vertex '))}endsolid\n" for c in corners)
        body = b"".join(struct.pack("<12fH", 0, 0, 1, *c.ravel(), 0) for c in corners)
        binary = b"solid, but binary".ljust(80) + struct.pack("<I", 7) + body
        for content in (text, text.upper(), binary):
            self.assert_is_the_site("a.stl", content)
            self.refused(self.write("a.stl", content[:-50]), "truncated")
        self.refused(self.write("a.stl", binary + body), "header says 7")

    def test_a_concave_face_leaves_its_doorway_open_from_any_first_corner(self):
        outline = [(0, 0), (4, 0), (4, 2.2), (6, 2.2), (6, 0), (10, 0), (10, 3), (0, 3)]
        x, z = np.mgrid[0.05:10:0.1, 0.05:3:0.1].reshape(2, -1)
        wall, door = np.c_[x, 0 * x, z], (abs(x - 5) < 0.9) & (z < 2.1)
        for first in range(8):
            for turn in (1, -1):
                face = lines([np.roll(np.arange(1, 9), first)[::turn]], "f ")
                path = self.write("a.obj", lines([(x, 0, z) for x, z in outline], "v ") + face)
                result = self.convert(path, 0.1, fill="none")
                self.assertEqual(result.at(wall[door]), {FREE})
                self.assertEqual(result.at(wall[(abs(x - 5) > 1) | (z > 2.2)]), {BLOCKED})

    def test_a_face_that_crosses_itself_loses_no_part(self):
        path = self.write("a.obj", "v 0 0 0\nv 30 9 0\nv 30 0 0\nv 0 20 0\nf 1 2 3 4\n")
        self.assertEqual(self.convert(path, fill="none").at([[3, 9, 0], [28, 5, 0]]), {BLOCKED})

    def test_what_cannot_be_read_whole_is_refused(self):
        cylinders = ("cylinder", ["float radius"], "f", [(3,)])
        for name, content, words in [
            ("a.obj", obj() + "surf 0 1 0 1 1 2 3 4\n", "free-form"),
            ("a.obj", "# Faces: 9\n" + obj(), "7 of its 9 faces"),
            ("a.obj", obj() + "v 1 2", "lacks a number"),
            ("a.obj", "v\n" + obj(), "lacks a number"),
            ("a.obj", obj() + "f 0 1 2\n", "missing vertex"),
            ("a.obj", obj() + "f -15 1 2\n", "missing vertex"),
            ("a.ply", ply("ascii", [POINTS, cylinders]), "'cylinder' means is not known"),
            ("a.off", "4OFF\n1 0 0\n1 2 3 4\n", "in 3D"),
        ]:
            with self.subTest(words):
                self.refused(self.write(name, content), words)
