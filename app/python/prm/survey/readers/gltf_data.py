"""The arrays of a glTF file: its buffers, and the accessors that give them a type."""

import base64
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import DracoPy
import numpy as np

from ..._arguments import Floats
from ..._feedback import InputError
from . import check_count

Json = dict[str, Any]

DRACO = "KHR_draco_mesh_compression"
TYPES = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}


class Document:
    def __init__(self, path: Path) -> None:
        self._folder = path.parent
        content = path.read_bytes()
        text, self._own_buffer = _chunks(content) if content[:4] == b"glTF" else (content, b"")
        self.json: Json = json.loads(text)
        _check_version(self.json["asset"]["version"])
        self._buffers: dict[int, memoryview] = {}

    def accessor(self, index: int) -> np.ndarray:
        """A row for each item."""
        accessor = self.json["accessors"][index]
        kind, width = np.dtype(TYPES[accessor["componentType"]]), WIDTHS[accessor["type"]]
        if "bufferView" in accessor:
            values = self._array(accessor, kind, accessor["count"], width)
        else:
            values = np.zeros((accessor["count"], width), kind)
        if sparse := accessor.get("sparse"):
            index_kind = np.dtype(TYPES[sparse["indices"]["componentType"]])
            rows = self._array(sparse["indices"], index_kind, sparse["count"], 1).ravel()
            values = values.copy()
            values[rows] = self._array(sparse["values"], kind, sparse["count"], width)
        return _normalized(values, accessor)

    def positions_and_corners(self, primitive: Json) -> tuple[Floats, np.ndarray]:
        position = primitive["attributes"]["POSITION"]
        if draco := primitive.get("extensions", {}).get(DRACO):
            unpacked = DracoPy.decode(bytes(self._view(draco["bufferView"])))
            points = _normalized(np.asarray(unpacked.points), self.json["accessors"][position])
            corners = np.ravel(getattr(unpacked, "faces", np.arange(len(points))))
        else:
            if not {"bufferView", "sparse"} & self.json["accessors"][position].keys():
                raise InputError("a mesh has no coordinates; export it without compression")
            points = self.accessor(position)
            indices = primitive.get("indices")
            corners = np.arange(len(points)) if indices is None else self.accessor(indices).ravel()
        return points.astype(float), corners

    def _array(self, place: Json, kind: np.dtype, count: int, width: int) -> np.ndarray:
        view = self.json["bufferViews"][place["bufferView"]]
        strides = (view.get("byteStride") or width * kind.itemsize, kind.itemsize)
        data = self._view(place["bufferView"])
        return np.ndarray((count, width), kind, data, place.get("byteOffset", 0), strides)

    def _view(self, index: int) -> memoryview:
        view = self.json["bufferViews"][index]
        if view["buffer"] not in self._buffers:
            self._buffers[view["buffer"]] = memoryview(self._load(view["buffer"]))
        data = self._buffers[view["buffer"]][view.get("byteOffset", 0) :][: view["byteLength"]]
        check_count(len(data), view["byteLength"], "bytes in a buffer")
        return data

    def _load(self, index: int) -> bytes:
        uri = self.json["buffers"][index].get("uri")
        if uri is None:
            return self._own_buffer
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        path = self._folder / unquote(uri)
        if not path.is_file():
            raise InputError(f"its buffer {uri!r:.100} is missing; put that file beside it")
        return path.read_bytes()


def _chunks(glb: bytes) -> tuple[bytes, bytes]:
    """The JSON of a binary file, and the buffer that follows it."""
    version, size, text_size = struct.unpack_from("<III", glb, 4)
    _check_version(version)
    check_count(min(len(glb), size), size, "bytes")
    return glb[20 : 20 + text_size].rstrip(b"\0"), glb[28 + text_size :]


def _check_version(version: object) -> None:
    if not str(version).startswith("2"):
        raise InputError(f"its glTF version is {version!r:.20}; export it as glTF 2.0")


def _normalized(values: np.ndarray, accessor: Json) -> np.ndarray:
    if not accessor.get("normalized"):
        return values
    return np.maximum(values / np.iinfo(TYPES[accessor["componentType"]]).max, -1)
