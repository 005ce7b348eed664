"""Each way to save a cloud gives the same map, and a bad file a clear refusal."""

import struct
import tracemalloc

import lzf
import numpy as np
import prm
import pypcd4
import trimesh
from survey_support import SurveyTest, site


class CloudFormats(SurveyTest):
    def setUp(self):
        super().setUp()
        self.points = site()[::3]
        self.expected = self.convert(self.xyz(self.points))

    def binary_files(self):
        yield self.las(self.points)
        yield self.las(self.points, name="cloud.LAZ")
        for encoding in ("ascii", "binary", "binary_compressed"):
            cloud = pypcd4.PointCloud.from_xyzi_points(self.points[:, [0, 1, 2, 0]])
            cloud.save(self.folder / f"{encoding}.pcd", pypcd4.Encoding(encoding))
            yield self.folder / f"{encoding}.pcd"
        header = "FIELDS x y z\nSIZE 8 8 8\nTYPE F F F\nWIDTH 2134\nPOINTS 2134\nDATA binary\n"
        yield self.write("no_count.pcd", header.encode() + self.points.tobytes())
        # ROS drivers pad their records, and CloudCompare names a field as it likes.
        record = np.zeros(2134, "u2, f4, f4, 3u1, f4, f4")
        record["f1"], record["f2"], record["f4"] = self.points.T
        header = (
            "# .PCD v.5\nVERSION .5\nFIELDS Roughness_(0.5) x y _ _ z normal\nSIZE 2 4 4 1 1 4 4\n"
            "TYPE U F F U U F F\nCOUNT 1 1 1 3 0 1 1\nWIDTH 1067\nHEIGHT 2\nDATA binary"
        )
        yield self.write("padded.pcd", f"{header}\n".encode() + record.tobytes() + bytes(9))
        block = b"".join(record[name].tobytes() for name in ("f0", "f1", "f2", "f4", "f5"))
        packed = lzf.compress(block)
        sizes = struct.pack("<II", len(packed), len(block))
        yield self.write("packed.pcd", f"{header}_compressed\n".encode() + sizes + packed)
        cloud = trimesh.PointCloud(self.points, colors=[9, 9, 9, 255])
        for encoding in ("ascii", "binary"):
            yield self.write(f"{encoding}.ply", cloud.export(file_type="ply", encoding=encoding))
        header = (
            f"ply\nformat binary_big_endian 1.0\nelement vertex {len(self.points)}\n"
            + "".join(f"property double {axis}\n" for axis in "zyx")
            + "element face 0\nproperty list uchar int vertex_indices\nend_header\n"
        )
        yield self.write("nameless", header.encode() + self.points[:, ::-1].astype(">f8").tobytes())

    def test_las_pcd_and_ply(self):
        for path in self.binary_files():
            with self.subTest(path.name):
                self.assert_same(self.convert(path), self.expected)

    def test_a_truncated_file_is_refused(self):
        for path in self.binary_files():
            whole = path.read_bytes()
            for size in (20, len(whole) // 2, len(whole) - 30):
                with self.subTest(path.name, size=size):
                    path.write_bytes(whole[:size])
                    self.refused(path, "truncated")

    def test_a_header_s_false_count_takes_no_memory(self):
        path = self.las(site())
        content = bytearray(path.read_bytes())
        content[105:107] = struct.pack("<H", 2000)
        content[247:255] = struct.pack("<Q", 10**9)
        path.write_bytes(content)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        self.refused(path, "truncated")
        self.assertLess(tracemalloc.get_traced_memory()[1], 100e6)

    def test_points_beyond_the_header_s_count_are_not_passed_over(self):
        for path in self.binary_files():
            content = path.read_bytes()
            if path.suffix == ".las":
                fewer = content[:247] + struct.pack("<Q", 2000) + content[255:]
            else:
                fewer = content.replace(b" 2134\n", b" 2000\n").replace(b" 1067\n", b" 1000\n")
            if path.suffix != ".LAZ":
                with self.subTest(path.name):
                    self.refused(self.write(path.name, fewer), "header says")

    def test_what_would_stall_or_crash_laspy_is_refused(self):
        content = self.las(self.points, name="a.laz").read_bytes()
        at = content.index(b"laszip encoded") + 52
        self.refused(
            self.write("a.laz", content[:at] + b"\1" + content[at + 1 :]), "older than 2.0"
        )
        self.refused(self.write("a.laz", content[:103] + b"\x7f" + content[104:]), "damaged")

    def test_each_scan_of_a_pts_file_is_held_against_its_count(self):
        rows = self.xyz(self.points).read_text().splitlines(keepends=True)
        lines = ["1000\n", *rows[:1000], "1134\n", *rows[1000:]]
        self.assert_same(self.convert(self.write("a.pts", "".join(lines))), self.expected)
        self.refused(self.write("a.pts", "".join(lines[:-34])), "2,100 of its 2,134")
        self.refused(self.write("a.pts", "".join(lines[:901])), "900 of its 1,000")

    def test_text(self):
        for header, row in {
            "": "{x}\t{y}\t{z}\t255\t0\t0\r\n",
            "\ufeffx,y,z\n": "{x}, {y}, {z}\n",
            "//X,Y,Z,Nx\n2134\n": "{x},{y},{z},0\n",
            "2134\n": " {x}  {y} {z} -1200\n\n",
            "Site 7\n\nid;Northing;Easting;Elevation (m);code\n": "7;{y};{x};{z};kerb\n;;;;\n",
            "# normal_x Z (cm) Y X\n": "1 {z_cm} {y} {x}\n",
            "# columns: y x z r\n# x and y are in metres\n": "{y} {x} {z} 9\n",
            '"X","Y","Z"\n': '"{x}","{y}","{z}"\n',
        }.items():
            rows = "".join(row.format(x=x, y=y, z=z, z_cm=100 * z) for x, y, z in self.points)
            for text in (rows, rows.replace(".", ","))[: 1 if "," in row else 2]:
                with self.subTest(text[:40]):
                    result = self.convert(self.write("cloud.csv", header + text))
                    self.assert_same(result, self.expected)
                    self.assertEqual(result.report.read, {"points": len(self.points)})

    def test_text_from_windows(self):
        text = "x y z Höhe\r\n" + self.xyz(self.points).read_text()
        for encoding in ("utf-16", "utf-16-be", "utf-8-sig", "cp1252", "gb18030"):
            self.assert_same(
                self.convert(self.write("a.txt", text.encode(encoding))), self.expected
            )

    def test_utf_8_is_never_misread(self):
        for word in ("é", "°", "Höhe", "高程", "высота"):
            path = self.write("a.xyz", "1 2 3\n" * 20_000 + f"4 5 {word}\n")
            self.refused(path, f"'4 5 {word}'")

    def test_what_cannot_be_used_is_explained(self):
        numbered = "".join(f"{k} {x} {y} {z}\n" for k, (x, y, z) in enumerate(self.points))
        for name, content, words in [
            ("a.laz", "", "empty"),
            ("a.las", "<html>", "does not begin as LAS"),
            ("a.e57", "ASTM-E57", "export it as .las"),
            ("a.xyz", "x y z\n", "three numbers"),
            ("a.xyz", "nan nan nan\n", "no numbers"),
            ("a.xyz", "x y z\n1 2 3\n\n4 5\n6 7 8\n", "line 4, '4 5'"),
            ("a.csv", "x,y,z\n1,2,n/a\n4,5,6\n", "line 2"),
            ("a.csv", "1,2,3\n# a note\n#DIV/0!,5,6\n", "line 3"),
            ("a.csv", "x,y,range\n1,2,3\n", "must name x, y and z"),
            ("a.txt", "Point ID X Y Z R\n1 2 3 4 5\n", "one word for each"),
            ("a.xyz", numbered, "add a header"),
            ("a.xyz", bytes(range(256)) * 9, "not text"),
            ("a.obj", "hello", "no triangles"),
        ]:
            with self.subTest(words):
                self.refused(self.write(name, content), words)
        self.refused(self.las(np.empty((0, 3))), "no points")
        self.refused(self.folder, "folder")
        self.assertRaises(FileNotFoundError, self.convert, self.folder / "missing.las")
        self.refused([1, 2, 3], "name of a file", prm.ArgumentError)
        self.refused(
            self.xyz(self.points), "`resolution` is '1'", prm.ArgumentError, resolution="1"
        )

    def test_coarse_float32_gets_a_warning(self):
        path = self.folder / "utm.pcd"
        pypcd4.PointCloud.from_xyz_points(self.points + (500_000, 5_400_000, 0)).save(path)
        self.assertIn("steps of 0.5 m", self.convert(path).warnings)
