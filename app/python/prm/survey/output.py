"""Writes prm's HDF5 layout, whole or not at all."""

import errno
import io
import os
import shutil
import threading
import zlib
from collections import Counter
from pathlib import Path

import h5py
import numpy as np

from .._feedback import ArgumentError
from .cells import BLOCKED, FREE, UNKNOWN, Shell, Solid
from .grid import Grid
from .options import Options
from .surface import Surface

# Chunks are whole rows, as `prm convert` writes them.
CHUNK_CELLS = 1 << 18
DEFLATE_LEVEL = 3


def check_output(output: Path, source: Path) -> None:
    """Fails before the work, if writing would fail or would destroy a survey."""
    if output.exists() and output.samefile(source):
        raise ArgumentError(
            f"the output {output} is the input {source}, which would be lost; write the output "
            "elsewhere"
        )
    if output.is_dir():
        raise ArgumentError(f"{output}: cannot write it: it is a folder; give a file's name")
    if output.suffix.lower() not in (".h5", ".hdf5", ""):
        raise ArgumentError(f"{output}: this command writes a .h5 file, so name it that")
    folder = output.resolve().parent
    if not folder.is_dir():
        advice = "cannot write it: its folder does not exist; create the folder first"
        raise OSError(errno.ENOENT, advice, str(output))
    needed = [output] if _is_device(output) else [folder, *filter(Path.exists, [output])]
    if not all(os.access(path, os.W_OK) for path in needed):
        advice = "cannot write it: permission denied; write it elsewhere"
        raise OSError(errno.EACCES, advice, str(output))


def write_map(
    output: Path,
    grid: Grid,
    cells: Solid | Shell,
    surface: Surface,
    crs: str | None,
    options: Options,
) -> Counter[int]:
    """Returns how many cells hold each value."""
    nx, ny, nz = grid.size
    rows = min(CHUNK_CELLS // nx, ny)
    counts: Counter[int] = Counter()
    # Compressed, a map is small. Made in memory, it spares HDF5 a full disk, which it takes badly.
    image = io.BytesIO()
    with h5py.File(image, "w") as file:
        occupancy = file.create_dataset(
            "occupancy",
            (nz, ny, nx),
            np.int8,
            chunks=(1, rows, nx),
            compression=DEFLATE_LEVEL,
            track_times=False,
        )
        occupancy.attrs.update(resolution=[grid.resolution] * 3, origin=grid.origin, yaw=0.0)
        if crs:
            occupancy.attrs["crs"] = crs
        for layer in options.slices("write", nz):
            for y in range(0, ny, rows):
                values = cells.layer(layer.start, slice(y, y + rows))
                counts.update(
                    {v: int(np.count_nonzero(values == v)) for v in (FREE, BLOCKED, UNKNOWN)}
                )
                chunk = values.tobytes().ljust(rows * nx, b"\0")
                occupancy.id.write_direct_chunk(
                    (layer.start, y, 0), zlib.compress(chunk, DEFLATE_LEVEL)
                )
        for name, heights in surface.in_world().items():
            file.create_dataset(
                f"surface/{name}",
                data=heights,
                chunks=(rows, nx),
                shuffle=True,
                compression=DEFLATE_LEVEL,
                track_times=False,
            )
    try:
        _replace(output, image.getbuffer())
    except OSError as error:
        advice = f"cannot write it: {error.strerror}; make room, or write it elsewhere"
        raise OSError(error.errno, advice, str(output)) from error
    return counts


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _replace(output: Path, content: memoryview) -> None:
    if _is_device(output):
        output.write_bytes(content)
        return
    target = output.resolve()
    partial = target.with_name(f".prm-survey.{os.getpid()}.{threading.get_ident()}.part")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
