"""LAS and LAZ, through laspy."""

import dataclasses
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import laspy
import numpy as np
import pyproj

from ..._feedback import InputError, warn
from ..cloud import NOISE, PIECE_POINTS, Cloud, Piece
from ..frame import Stated, vertical_axis
from ..grid import Box
from ..options import Options
from . import check_count, geo_keys, library_errors

WKT = 2112
SMALLEST_RECORD_BYTES = 54
# LASzip before 2.0 compressed point by point, which lazrs cannot undo.
POINTWISE = b"\1\0"


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud:
    size = path.stat().st_size
    _check_record_counts(path, size)
    reader = cleanup.enter_context(laspy.open(path))
    header = reader.header
    if any(vlr.record_data.startswith(POINTWISE) for vlr in header.vlrs.get("LasZipVlr")):
        raise InputError(
            "it is compressed by a LASzip older than 2.0; unpack it with `laszip -i FILE -olas`"
        )
    if not header.are_points_compressed:
        # laspy takes memory for the points that the header counts, also where the file lacks them.
        check_count(_points_in_file(header, size), header.point_count)
    return Cloud(_stated(header, options), _pieces(reader), Box(header.mins, header.maxs))


def _check_record_counts(path: Path, size: int) -> None:
    """laspy would make up records for as long as a damaged header counts them."""
    with path.open("rb") as file:
        header = file.read(247)
    count = int.from_bytes(header[100:104], "little")
    if header[24:26] >= b"\1\4":
        count += int.from_bytes(header[243:247], "little")
    if count * SMALLEST_RECORD_BYTES > size:
        raise ValueError(f"its header counts {count:,} records beside the points")


def _points_in_file(header: laspy.LasHeader, file_size: int) -> int:
    """The header's count, unless the size of an uncompressed file rules that out."""

    def room_before(end: int) -> int:
        return max(end - header.offset_to_point_data, 0) // header.point_format.size

    after = (header.start_of_first_evlr, header.start_of_waveform_data_packet_record)
    end = min([file_size, *(start for start in after if start >= header.offset_to_point_data)])
    # A logger that loses power leaves more points than its header counts.
    least, most = room_before(end), room_before(file_size)
    return min(max(header.point_count, least), most)


def _pieces(reader: laspy.LasReader) -> Iterator[Piece]:
    count, total = 0, reader.header.point_count
    with library_errors():
        for records in reader.chunk_iterator(PIECE_POINTS):
            classes = np.where(
                np.array(records.withheld), NOISE[0], np.array(records.classification)
            )
            count += len(records)
            yield Piece(np.array([records.x, records.y, records.z]), count / total, classes)
    check_count(count, total)


def _stated(header: laspy.LasHeader, options: Options) -> Stated:
    """A WKT names the CRS where there is one. The keys beside it may still add units."""
    records = {
        vlr.record_id: vlr.record_data_bytes()
        for vlr in (*header.vlrs, *(header.evlrs or ()))
        if vlr.user_id == "LASF_Projection"
    }
    keys = geo_keys.keys_in(np.frombuffer(records.get(geo_keys.DIRECTORY, b""), "<u2").tolist())
    stated = Stated()
    if keys:
        doubles = np.frombuffer(records.get(geo_keys.DOUBLES, b""), "<f8").tolist()
        crs = geo_keys.crs_from_keys(keys, doubles, records.get(geo_keys.TEXTS, b""))
        stated = geo_keys.stated_by(keys, crs)
        # That is what GDAL makes of keys that name no place.
        if crs is not None and crs.to_2d().is_engineering:
            stated = _with_crs(stated, None)
    wkt = records.get(WKT, b"").split(b"\0")[0].decode(errors="replace").strip()
    with suppress(pyproj.exceptions.CRSError):
        return _with_crs(stated, pyproj.CRS.from_wkt(wkt))
    if (
        stated.crs is None
        and options.crs is None
        and ("[" in wkt or geo_keys.PROJECTED_CRS in keys)
    ):
        warn("what it says of its CRS is incomplete, so the map has none; --crs names it")
    return stated


def _with_crs(stated: Stated, crs: pyproj.CRS | None) -> Stated:
    """The unit of heights outlives the CRS that is replaced."""
    unit = vertical_axis(stated.crs)
    units = {**stated.height_units, **({"its vertical key": unit} if unit else {})}
    return dataclasses.replace(stated, crs=crs, height_units=units)
