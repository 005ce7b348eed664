#!/usr/bin/python3
"""Write the files under files/ with the programs that users' files come from.

Needs h5py, netCDF4, NumPy, Pillow, PyPNG and SciPy. Everything in flat/, solid/ and drone/ holds
the same pattern, which maps_support.hpp states again; the tests name the files in special/.
"""

import shutil
import struct
from contextlib import contextmanager
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import png
from PIL import Image
from scipy.io import savemat
from scipy.sparse import csc_matrix

FILES = Path(__file__).parent / "files"
FLAT, SOLID, DRONE, SPECIAL = (FILES / name for name in ("flat", "solid", "drone", "special"))

Z, Y, X = np.mgrid[:3, :5, :70]
BLOCKED = (3 * X + 5 * Y + 7 * Z + X * Y) % 11 < 3  # [z, y, x]
LAYER = BLOCKED[0]


def hdf5(path, name, data, **storage):
    with h5py.File(path, "w") as f:
        f.create_dataset(name, data=data, **storage)


@contextmanager
def mat73_file(path):
    with h5py.File(path, "w", userblock_size=512) as f:
        yield f
    with open(path, "r+b") as f:
        f.write(b"MATLAB 7.3 MAT-file".ljust(116) + bytes(8) + b"\x00\x02IM")


def mat73(path, variables):
    def add(group, name, value):
        kind = "double"
        if isinstance(value, dict):
            item, kind = group.create_group(name), "struct"
            for field, content in value.items():
                add(item, field, content)
        elif isinstance(value, csc_matrix):
            item = group.create_group(name)
            item.attrs["MATLAB_sparse"] = np.uint64(value.shape[0])
            item["ir"], item["jc"] = value.indices.astype("u8"), value.indptr.astype("u8")
            item["data"] = value.data
        else:
            item = group.create_dataset(name, data=value.T, compression="gzip")
        item.attrs["MATLAB_class"] = np.bytes_(kind)

    with mat73_file(path) as f:
        for name, value in variables.items():
            add(f, name, value)


def mat(path, variables, **options):
    savemat(path, variables, **options)
    if "format" not in options:
        with open(path, "r+b") as f:
            f.write(b"MATLAB 5.0 MAT-file".ljust(116))  # In place of the date.


def all_versions(folder, stem, variables):
    mat(folder / f"{stem}_v6.mat", variables)
    mat(folder / f"{stem}_v7.mat", variables, do_compression=True)
    mat73(folder / f"{stem}_v73.mat", variables)


def mat5_element(kind, data, order="<"):
    return struct.pack(order + "II", kind, len(data)) + data + bytes(-len(data) % 8)


def mat5_matrix(array_class, parts, order="<"):
    """SciPy writes neither big-endian files, nor objects, nor lies."""
    flags = (6, struct.pack(order + "II", array_class, 0))
    content = b"".join(mat5_element(kind, data, order) for kind, data in (flags, *parts))
    header = b"MATLAB 5.0 MAT-file".ljust(124) + struct.pack(order + "HH", 0x100, 0x4D49)
    return header + mat5_element(14, content, order)


def write_hdf5():
    hdf5(SOLID / "bool.h5", "occupancy", BLOCKED)
    hdf5(SOLID / "nested.h5", "site/floor/grid", BLOCKED.astype(">i2") * 100)
    hdf5(SOLID / "half.h5", "grid", BLOCKED.astype("f2"), compression="gzip")
    hdf5(SOLID / "time_axis.h5", "grid", BLOCKED[None].astype("u4"), compression="gzip")
    packed = {"compression": "gzip", "chunks": (2, 3, 33)}
    hdf5(SOLID / "gzip_big_endian.h5", "grid", BLOCKED.astype(">f8"), fillvalue=7, **packed)
    hdf5(SOLID / "shuffle.h5", "grid", BLOCKED.astype("f4"), shuffle=True, **packed)
    hdf5(SOLID / "checksum.h5", "grid", BLOCKED.astype("i8"), fletcher32=True, **packed)
    hdf5(FLAT / "plain_chunks.h5", "grid", LAYER.astype("u2"), chunks=(4, 9))
    with h5py.File(FLAT / "latest.h5", "w", libver="latest") as f:
        f.create_dataset("grid", data=LAYER.astype("i1"), compression="gzip", maxshape=(None, 99))
        f["note"], f["x"], f["loop"], f["dangling"] = "text", X[0, 0], f, h5py.SoftLink("/none")
    with netCDF4.Dataset(SOLID / "netcdf.nc", "w") as f:
        for name, size in zip("zyx", BLOCKED.shape, strict=True):
            f.createDimension(name, size)
            f.createVariable(name, "f4", (name,))[:] = np.arange(size)
        f.createVariable("occupied", "i1", tuple("zyx"), zlib=True)[:] = BLOCKED

    hdf5(SPECIAL / "lzf.h5", "occupancy", BLOCKED, compression="lzf")
    with h5py.File(SPECIAL / "unwritten.h5", "w") as f:
        grid = f.create_dataset("grid", (4, 6), "i1", chunks=(2, 3), compression=4, fillvalue=-1)
        grid[:2, :3] = [[0, 1, 0], [0, 0, 0]]
    with h5py.File(SPECIAL / "huge.h5", "w") as f:
        f.create_dataset("occupancy", (10**5,) * 3, "u1", chunks=(1, 64, 64))
    with h5py.File(SPECIAL / "external_link.h5", "w") as f:
        f["occupancy"] = h5py.ExternalLink("../solid/bool.h5", "/occupancy")
    with h5py.File(SPECIAL / "external_storage.h5", "w") as f:
        f.create_dataset("occupancy", (4, 4), "u1", external=[("lzf.h5", 0, 16)])
    with h5py.File(SPECIAL / "virtual.h5", "w") as f:
        layout = h5py.VirtualLayout(BLOCKED.shape, bool)
        layout[...] = h5py.VirtualSource("../solid/bool.h5", "occupancy", BLOCKED.shape)
        f.create_virtual_dataset("occupancy", layout)


def write_matlab():
    others = {"scale": np.array([[0.3]]), "path": np.arange(9.0)[None]}
    array = BLOCKED.transpose(1, 2, 0)
    all_versions(SOLID, "uint8", {**others, "A": array.astype("u1")})
    all_versions(FLAT, "sparse", {"A": csc_matrix(LAYER.astype(float))})
    all_versions(FLAT, "struct", {"s": {**others, "map": LAYER.astype("f4")}})
    clutter = {"name": "text", "cells": np.array([1, "a"], object), "z": np.eye(2) * 1j}
    mat(SOLID / "logical_among_others.mat", {**clutter, "A": array}, do_compression=True)
    mat(FLAT / "v4.mat", {"name": "text", "A": LAYER.astype("f4")}, format="4")
    parts = [(5, struct.pack(">ii", 5, 70)), (1, b"A"), (3, LAYER.T.astype(">i2").tobytes())]
    (FLAT / "big_endian.mat").write_bytes(mat5_matrix(6, parts, ">"))

    marked = np.zeros((2, 3, 4))
    marked[1, 0, 2] = 1
    all_versions(SPECIAL, "marked", {"A": marked, "s": {"map": 1 - marked}})
    all_versions(SPECIAL, "nodes", {"node": np.array([[1.0, 2, 71, 1050]])})
    parts = [(1, b"map"), (1, b"MCOS"), (1, b"binaryOccupancyMap")]
    (SPECIAL / "object.mat").write_bytes(mat5_matrix(17, parts))
    parts = [(5, struct.pack("<iii", *(10**5,) * 3)), (1, b"A"), (2, bytes(8))]
    (SPECIAL / "huge.mat").write_bytes(mat5_matrix(6, parts))
    with mat73_file(SPECIAL / "huge_drone.mat") as f:
        f.create_dataset("Map_Obs", (1, 10**15), "f8", chunks=(1, 4096))
        f.create_dataset("PosMap", (3, 10**15), "f8", chunks=(1, 4096))
    nested = {"map": marked}
    for _ in range(40):
        nested = {"s": nested}
    mat(SPECIAL / "deep.mat", nested, do_compression=True)


def write_drone():
    def variables(order="xyz", backwards="", shape=None, real="f8"):
        def arrange(array):
            array = np.flip(array, ["zyx".index(axis) for axis in backwards])
            return array.transpose(["zyx".index(axis) for axis in order])

        cells = arrange(~BLOCKED).astype(real)
        centres = (X * 0.3 - 6, Y * 0.3, Z * 0.25 + 1)
        return {
            "Map_Obs": cells.reshape(shape or cells.shape, order="F"),
            "PosMap": np.stack([arrange(c).ravel("F") for c in centres], 1).astype(real),
            "WP": np.array([[1.0, 2, 3], [4, 5, 6]]),
        }

    def v7(path, content):
        mat(path, content, do_compression=True)

    v7(DRONE / "ndgrid_v7.mat", variables())
    mat73(DRONE / "ndgrid_v73.mat", variables())
    mat73(DRONE / "meshgrid_flat_v73.mat", variables("yxz", shape=(-1, 1)))
    mat(DRONE / "single_v6.mat", variables(real="f4"))
    v7(DRONE / "meshgrid.mat", variables("yxz"))
    v7(DRONE / "descending.mat", variables(backwards="xz"))
    v7(DRONE / "z_first_flat.mat", variables("zxy", "zy", (1, -1)))
    v7(DRONE / "reshaped.mat", variables(shape=(10, 105)))
    v7(DRONE / "in_struct.mat", {"s": variables(), "D": np.eye(3)})

    irregular = variables()
    irregular["PosMap"][X.ravel() == 40, 0] += 0.02
    v7(SPECIAL / "irregular.mat", irregular)
    v7(SPECIAL / "no_positions.mat", {"Map_Obs": variables()["Map_Obs"]})


def write_images():
    picture = np.where(LAYER, 0, 254).astype("u1")[::-1]
    colour = np.stack([picture] * 3, 2)

    def write_png(name, rows, **kind):
        with open(FLAT / name, "wb") as f:
            png.Writer(70, 5, **kind).write(f, rows.reshape(5, -1).tolist())

    for mode, ending in (("L", "pgm"), ("RGB", "ppm"), ("1", "bmp"), ("L", "bmp"), ("RGB", "bmp")):
        Image.fromarray(picture).convert(mode, dither=0).save(FLAT / f"{mode.lower()}.{ending}")
    for mode in ("1", "L", "LA", "P", "RGB", "RGBA"):
        Image.fromarray(picture).convert(mode, dither=0).save(FLAT / f"{mode.lower()}.png")
    write_png("16_bit.png", picture.astype(int) * 256, greyscale=True, bitdepth=16)
    write_png("interlaced.png", colour, greyscale=False, interlace=True)
    text = "\n".join(" ".join(map(str, row // 17)) for row in picture)
    (FLAT / "text.pgm").write_text(f"P2\n# a comment\n70 5 # another\n15\n{text}\n")
    (FLAT / "16_bit.pgm").write_bytes(
        b"P5 70 5 1000\n" + (picture.astype(int) * 1000 // 255).astype(">u2").tobytes()
    )

    pixels = [[(255, 255, 255, 255), (255, 255, 255, 254), (0, 0, 0, 0), (255, 0, 0, 255)]]
    Image.fromarray(np.array(pixels, "u1")).save(SPECIAL / "alpha.png")
    with open(SPECIAL / "alpha_palette.png", "wb") as f:
        palette = [pixels[0][index] for index in (1, 2, 0, 3)]
        png.Writer(4, 1, palette=palette, bitdepth=2).write(f, [[2, 0, 1, 3]])
    with open(SPECIAL / "huge.png", "wb") as f:
        header = struct.pack(">IIBBBBB", 10**8, 10**7, 8, 0, 0, 0, 0)
        png.write_chunks(f, [(b"IHDR", header), (b"IDAT", bytes(8)), (b"IEND", b"")])


def write_octomaps():
    """Free from (0, 0, 0) to (4, 4, 4) cells as one leaf, and one blocked cell at (-1, 0, 2)."""

    def chain(steps, leaf):
        return {steps[0]: chain(steps[1:], leaf)} if steps else leaf

    tree = {7: chain([0] * 13, False), 6: chain([1] * 13 + [5, 1], True)}

    def count(node):
        return 1 + sum(map(count, node.values())) if isinstance(node, dict) else 1

    def binary(node):
        code = {i: 3 if isinstance(child, dict) else 1 + child for i, child in node.items()}
        inner = (binary(node[i]) for i in sorted(node) if code[i] == 3)
        return struct.pack("<H", sum(bits << 2 * i for i, bits in code.items())) + b"".join(inner)

    def full(node, colour):
        children = node if isinstance(node, dict) else {}
        own = struct.pack("<f", 2 if node else -2) + colour + bytes([sum(1 << i for i in children)])
        return own + b"".join(full(children[i], colour) for i in sorted(children))

    for name, title, kind, data in (
        ("tree.bt", "binary file", "OcTree", binary(tree)),
        ("tree.ot", "file", "OcTree", full(tree, b"")),
        ("colour.ot", "file", "ColorOcTree", full(tree, b"RGB")),
    ):
        header = f"# Octomap OcTree {title}\n#\nid {kind}\nsize {count(tree)}\nres 0.5\ndata\n"
        (SPECIAL / name).write_bytes(header.encode() + data)


def write_others():
    np.save(SOLID / "c_order.npy", BLOCKED)
    np.save(SOLID / "fortran.npy", np.asfortranarray(BLOCKED.astype(">i2")))
    np.save(FLAT / "fortran.npy", np.asfortranarray(LAYER.astype("f4")))
    with open(FLAT / "version_2.npy", "wb") as f:
        np.lib.format.write_array(f, LAYER.astype("u1"), (2, 0))
    with open(SPECIAL / "huge.npy", "wb") as f:
        header = {"descr": "|u1", "fortran_order": False, "shape": (10**5,) * 3}
        np.lib.format.write_array_header_1_0(f, header)

    letters = np.where(LAYER, np.array(list("@OTW"))[X[0] % 4], np.array(list(".GS"))[X[0] % 3])
    rows = "".join("".join(row) + "\n" for row in letters)
    (FLAT / "grid.map").write_text("type octile\nheight 5\nwidth 70\nmap\n" + rows)
    rows = "".join(f"{x} {y} {z}\n" for z, y, x in np.argwhere(BLOCKED))
    (SOLID / "voxels.3dmap").write_text("voxel 70 5 3\n" + rows)


if __name__ == "__main__":
    for folder in (FLAT, SOLID, DRONE, SPECIAL):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    write_hdf5()
    write_matlab()
    write_drone()
    write_images()
    write_octomaps()
    write_others()
