"""Fill NumPy arrays with D and N for three nodes of a map that is a NumPy array."""

import ctypes
import os
from ctypes import byref, c_double, c_int64, c_void_p

import numpy as np

prm = ctypes.CDLL(os.environ.get("PRM_LIBRARY", "libprm.so.0"))
prm.prm_last_error.restype = ctypes.c_char_p
prm.prm_roadmap_node_count.restype = c_int64


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(prm.prm_last_error().decode())


cells = np.zeros((1, 10, 10), np.int8)  # z, y, x
cells[0, 0, 1] = 1
resolution = np.full(3, 0.3)
origin = -resolution / 2
nodes = np.array([[0, 0, 0], [0.9, 0, 0], [0.9, 1.2, 0]])

context, grid, roadmap = c_void_p(), c_void_p(), c_void_p()
check(prm.prm_context_create(None, byref(context)))
nz, ny, nx = map(c_int64, cells.shape)
geometry = resolution.ctypes, origin.ctypes, c_double(0)
check(prm.prm_map_create(context, cells.ctypes, nx, ny, nz, *geometry, byref(grid)))
count = c_int64(len(nodes))
check(prm.prm_build_with_nodes(context, grid, None, nodes.ctypes, count, byref(roadmap)))

n = prm.prm_roadmap_node_count(roadmap)
D = np.empty((n, n), np.float32)
N = np.empty((n, n), np.uint8)
check(prm.prm_roadmap_matrices(roadmap, c_int64(0), c_int64(n), D.ctypes, N.ctypes))
print("from the first node: D =", *(f"{d:.1f}" for d in D[0]), "and N =", *N[0])

prm.prm_roadmap_destroy(roadmap)
prm.prm_map_destroy(grid)
prm.prm_context_destroy(context)
