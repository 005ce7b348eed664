"""Point clouds of any size: read once, and kept in a temporary file for the passes that follow."""

import math
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from .._arguments import Floats
from .._feedback import InputError, warn
from .frame import Frame, Stated, is_valid
from .grid import NOWHERE, Box, Grid, Integers, check_fit, round_sizes
from .options import Options
from .scene import SMALL_GAP_M, Scene, Spans
from .strays import Strays

PIECE_POINTS = 400_000
SAMPLE_POINTS = 200_000
SMALLEST_CHOSEN_CELL_M = 0.05
# A header's box wider than this holds strays, such as a point at 0, 0.
WIDEST_SITE_M = 100_000
GROUND = 2


@dataclass(frozen=True)
class Piece:
    #: x, y and z as the file has them, in float32 if it does.
    points: np.ndarray
    #: The share of the file that is read by now.
    done: float
    #: Further points, which the file marks as noise.
    noise: int = 0
    #: Each point's class as LAS numbers them, if the file has classes.
    classes: np.ndarray | None = None


@dataclass(frozen=True)
class Cloud:
    stated: Stated
    pieces: Iterator[Piece]
    #: What the header says, in the file's coordinates.
    bounds: Box | None = None


class Spool:
    """Points in the map's frame, on the disk."""

    def __init__(self, options: Options, cleanup: ExitStack) -> None:
        self._file = cleanup.enter_context(tempfile.TemporaryFile())
        self._options = options
        self._sizes: list[int] = []
        #: For each piece, a bit for each point that is classed as ground.
        self.ground: list[np.ndarray] = []

    def __len__(self) -> int:
        return sum(self._sizes)

    def add(self, points: Floats, is_ground: np.ndarray) -> None:
        self.ground.append(np.packbits(is_ground))
        try:
            self._file.write(np.ascontiguousarray(points).data)
            self._file.flush()
        except OSError as error:
            advice = f"{error.strerror}; the points need 24 bytes each here, or set TMPDIR"
            raise OSError(error.errno, advice, tempfile.gettempdir()) from error
        self._sizes.append(points.shape[1])

    def pieces(self, stage: str) -> Iterator[Floats]:
        self._file.seek(0)
        for piece in self._options.slices(stage, len(self._sizes)):
            yield np.frombuffer(self._file.read(24 * self._sizes[piece.start])).reshape(3, -1)


def cloud_scene(cloud: Cloud, options: Options, cleanup: ExitStack) -> Scene:
    spool = Spool(options, cleanup)
    frame, dropped = _read(cloud, spool, options)
    count = len(spool) + dropped.total()
    middle, spacing_m = _middle_and_spacing(spool)
    strays = None if options.keep_strays else Strays(spool.pieces("strays"), middle, spacing_m)

    box, stray_indices = NOWHERE, []
    for points in spool.pieces("bounds"):
        stray_indices.append(strays.among(points) if strays else np.empty(0, np.int64))
        kept = without(points, stray_indices[-1])
        box |= Box.around(kept) if kept.size else NOWHERE
    dropped["stray"] = sum(map(len, stray_indices))

    def spans(grid: Grid) -> Iterator[Spans]:
        classed = any(bits.any() for bits in spool.ground)
        pieces = zip(spool.pieces("cells"), spool.ground, stray_indices, strict=True)
        for points, bits, indices in pieces:
            x, y, z = grid.to_cells(without(points, indices))
            on_ground = np.delete(np.unpackbits(bits, count=points.shape[1]), indices) >= classed
            yield Spans(x.astype(np.int64), y.astype(np.int64), z, z, on_ground)

    if dropped["stray"] or dropped["noise"]:
        warn(
            f"dropped {dropped['stray']:,} stray points and {dropped['noise']:,} marked as noise "
            "or withheld; --keep-strays keeps them"
        )
    # A cell of a surface should expect four points, or nine where nothing mends a hole.
    tight_m = spacing_m * (2 if options.solid else 3)
    if not options.solid and options.resolution and options.resolution < 1.5 * spacing_m:
        warn(
            f"its points lie about {spacing_m:.2g} m apart, so routes may pass through holes in "
            f"walls; give --resolution {next(round_sizes(tight_m)):g}, or build with a radius"
        )
    detail_m = next(round_sizes(max(tight_m, SMALLEST_CHOSEN_CELL_M)))
    gap_m = max(SMALL_GAP_M, 4 * spacing_m)
    return Scene(frame, box, detail_m, gap_m, {"points": count}, dict(dropped), spans)


def without(points: np.ndarray, indices: Integers) -> np.ndarray:
    """Keeps each row contiguous, which makes all later steps faster."""
    return np.stack([np.delete(row, indices) for row in points]) if len(indices) else points


def _valid(points: np.ndarray) -> Floats:
    return without(points, np.flatnonzero(~is_valid(points))).astype(float, copy=False)


def _read(cloud: Cloud, spool: Spool, options: Options) -> tuple[Frame, Counter[str]]:
    frame = None
    dropped = Counter(invalid=0, noise=0)
    for piece in cloud.pieces:
        options.progress("read", min(piece.done, 1))
        points = _valid(piece.points)
        if points.size and frame is None:
            frame = Frame(cloud.stated, options, points)
            _check_header(cloud, points, frame, options)
            if piece.points.dtype == np.float32:
                warn_of_rounding(points, frame)
        if points.size and frame is not None:
            points = frame.to_map(points)
            classes = np.zeros(piece.points.shape[1]) if piece.classes is None else piece.classes
            is_ground = (classes == GROUND)[is_valid(piece.points)][is_valid(points)]
            points = _valid(points)
            spool.add(points, is_ground)
        dropped.update(noise=piece.noise, invalid=piece.points.shape[1] - points.shape[1])
    if frame is None or len(spool) == 0:
        raise InputError(
            f"all its {dropped.total():,} points are marked as noise or are no numbers; export it "
            "again, or give --keep-strays"
            if dropped.total()
            else "it holds no points; export it again"
        )
    return frame, dropped


def _check_header(cloud: Cloud, first_points: Floats, frame: Frame, options: Options) -> None:
    """Refuses a hopeless grid at once. The header's heights may be those of strays."""
    if cloud.bounds is None or not is_valid(np.c_[cloud.bounds.low, cloud.bounds.high]).all():
        return
    corners = np.meshgrid(*zip(cloud.bounds.low, cloud.bounds.high, strict=True))
    bound = Box.around(frame.to_map(np.reshape(corners, (3, -1))))
    if bound.sides.max() < WIDEST_SITE_M:
        needed = Box(*np.quantile(frame.to_map(first_points[:, ::16]), [0.05, 0.95], axis=1))
        needed.low[:2], needed.high[:2] = bound.low[:2], bound.high[:2]
        check_fit(needed, bound, options)


def warn_of_rounding(points: Floats, frame: Frame) -> None:
    """For points stored in float32, which cannot hold a northing to better than half a metre."""
    middle = np.median(points, axis=1)
    step = np.spacing(middle.astype(np.float32))
    step_m = np.ptp(frame.to_map(np.c_[middle, middle + step]), axis=1).max()
    if step_m > 0.05:
        warn(f"its coordinates are float32, in steps of {step_m:.2g} m; allow for it in the radius")


def _middle_and_spacing(spool: Spool) -> tuple[Floats, float]:
    """The spacing is the side of the square that a point stands for, in the sparser parts."""
    neighbours = 16
    share = min(SAMPLE_POINTS / len(spool), 1)
    random = np.random.default_rng(0)
    parts = [
        points[:, random.choice(points.shape[1], math.ceil(share * points.shape[1]), replace=False)]
        for points in spool.pieces("sample")
    ]
    sample = np.unique(np.hstack(parts).T, axis=0)
    middle = np.median(sample, axis=0)
    if len(sample) <= neighbours:
        return middle, 0.0
    distance, _ = KDTree(sample).query(sample[:: len(sample) // 5000 + 1], [neighbours + 1])
    return middle, float(np.quantile(distance, 0.75) * np.sqrt(np.pi / neighbours * share))
