"""Point clouds of any size: read once, and kept in a temporary file for the passes that follow."""

import math
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from .._arguments import Floats
from .._feedback import InputError, warn
from . import wires
from .frame import Frame, Frames, Stated, is_valid, warn_of_rounding
from .grid import NOWHERE, Box, Flags, Grid, Integers, check_fit, round_sizes
from .mesh import reached
from .options import Options
from .scene import SMALL_GAP_M, Scene, Spans
from .strays import Strays

Classes = NDArray[np.uint8]

PIECE_POINTS = 400_000
SAMPLE_POINTS = 200_000
SMALLEST_CHOSEN_CELL_M = 0.05
# A header's box wider than this holds strays, such as a point at 0, 0.
WIDEST_SITE_M = 100_000
# Classes as LAS numbers them. The unclassed ones say nothing of what a point is.
GROUND, NOISE, UNCLASSED = 2, (7, 18), (0, 1, 12)


@dataclass(frozen=True)
class Piece:
    #: x, y and z as the file has them, in float32 if it does.
    points: np.ndarray
    #: The share of the file that is read by now.
    done: float
    classes: np.ndarray | None = None


@dataclass(frozen=True)
class Cloud:
    stated: Stated
    pieces: Iterator[Piece]
    #: What the header says, in the file's coordinates.
    bounds: Box | None = None


def in_pieces(points: np.ndarray, classes: np.ndarray | None = None) -> Iterator[Piece]:
    for first in range(0, points.shape[1], PIECE_POINTS):
        part = slice(first, first + PIECE_POINTS)
        yield Piece(
            points[:, part], first / points.shape[1], None if classes is None else classes[part]
        )


class Sifted(NamedTuple):
    #: Around the points that stay.
    box: Box
    #: For each piece, the indices of the strays, and of the sparse points in the open air.
    indices: list[tuple[Integers, Integers]]
    dropped: Counter[str]
    #: As `wires.join` gives them.
    lines: Floats


class Spool:
    """The points of all clouds, in the map's frame, on the disk.

    They make one scene, so that a wire that crosses from tile to tile is seen whole.
    """

    def __init__(self, options: Options, cleanup: ExitStack) -> None:
        self._options, self._cleanup = options, cleanup
        self._sizes: list[int] = []
        #: For each piece, the classes that occur in its file.
        self._classes_of_file: list[set[int]] = []
        self._invalid = 0

    def __len__(self) -> int:
        return sum(self._sizes)

    def add(self, cloud: Cloud, frames: Frames) -> None:
        frame = None
        kept_before, count = len(self), 0
        present: set[int] = set()
        for piece in cloud.pieces:
            self._options.progress("read", min(piece.done, 1))
            count += piece.points.shape[1]
            points, classes = _valid(piece.points, _classes_of(piece))
            if points.size == 0:
                continue
            if frame is None:
                frame = frames.add(cloud.stated, points)
                _check_header(cloud, points, frame, self._options)
                if piece.points.dtype == np.float32:
                    warn_of_rounding(points, frame)
            points, classes = _valid(frame.to_map(points), classes)
            present.update(np.flatnonzero(np.bincount(classes)).tolist())
            self._write(points, classes)
            self._classes_of_file.append(present)
        self._invalid += count - (len(self) - kept_before)
        if len(self) == kept_before:
            fault = f"all its {count:,} points are no numbers" if count else "it holds no points"
            raise InputError(f"{fault}; export it again")

    def scene(self) -> Scene:
        options = self._options
        middle, spacing_m, facing = _measure(self._pieces("sample"), len(self))
        box, indices, dropped, lines = self._sift(middle, spacing_m)
        has_ground = any(GROUND in present for present in self._classes_of_file)

        def spans(grid: Grid) -> Iterator[Spans]:
            pieces = zip(self._pieces("cells"), indices, self._classes_of_file, strict=True)
            for (points, classes), (strays, aloft), present in pieces:
                classed = has_ground and not present.issubset((*NOISE, *UNCLASSED))
                on_ground = classes == GROUND if classed else ~_is_noise(classes)
                on_ground[aloft] = False
                points, on_ground = _without(points, on_ground, strays)
                x, y, z = grid.to_cells(points)
                yield Spans(x.astype(np.int64), y.astype(np.int64), z, z, on_ground)
            ends = grid.to_cells(lines.reshape(-1, 3).T).T.reshape(-1, 2, 3)
            for x, y, low, high in reached(ends[:, [0, 1, 1]]):
                yield Spans(x, y, low, high, np.zeros(len(x), bool))

        if dropped["stray"] or dropped["noise"]:
            warn(
                f"dropped {dropped['stray']:,} stray points and {dropped['noise']:,} isolated ones "
                "that are marked as noise or withheld; --keep-strays keeps them"
            )
        # A cell of a surface should expect four points, or nine where nothing mends a hole.
        tight_m = spacing_m * (2 if options.solid else 3)
        if not options.solid and options.resolution and options.resolution < 1.5 * spacing_m:
            warn(
                f"its points lie about {spacing_m:.2g} m apart, so routes may pass through holes "
                f"in walls; give --resolution {next(round_sizes(tight_m)):g}, or build with a "
                "radius"
            )
        return Scene(
            box,
            detail_m=next(round_sizes(max(tight_m, SMALLEST_CHOSEN_CELL_M))),
            gap_m=max(SMALL_GAP_M, 4 * spacing_m),
            read={"points": len(self) + self._invalid},
            dropped=dict(dropped),
            spans=spans,
            facing=facing,
        )

    def _sift(self, middle: Floats, spacing_m: float) -> Sifted:
        marked = ((points, _is_noise(classes)) for points, classes in self._pieces("strays"))
        strays = Strays(marked, middle, spacing_m)
        box, indices, aloft = NOWHERE, [], []
        dropped = Counter(invalid=self._invalid, noise=0, stray=0)
        for points, classes in self._pieces("bounds"):
            lost = np.empty(0, np.int64) if self._options.keep_strays else strays.among(points)
            noise = int(_is_noise(classes[lost]).sum())
            dropped.update(noise=noise, stray=len(lost) - noise)
            kept, _ = _without(points, classes, lost)
            box |= Box.around(kept) if kept.size else NOWHERE
            indices.append((lost, strays.aloft(points)))
            aloft.append(points[:, indices[-1][1]])
        return Sifted(box, indices, dropped, wires.join(np.hstack(aloft)))

    def _write(self, points: Floats, classes: Classes) -> None:
        try:
            if not self._sizes:
                self._file = self._cleanup.enter_context(tempfile.TemporaryFile())
            self._file.writelines([np.ascontiguousarray(points).data, classes.data])
            self._file.flush()
        except OSError as error:
            advice = f"{error.strerror}; the points need 25 bytes each here, or set TMPDIR"
            raise OSError(error.errno, advice, tempfile.gettempdir()) from error
        self._sizes.append(len(classes))

    def _pieces(self, stage: str) -> Iterator[tuple[Floats, Classes]]:
        self._file.seek(0)
        for piece in self._options.slices(stage, len(self._sizes)):
            size = self._sizes[piece.start]
            points = np.frombuffer(self._file.read(24 * size)).reshape(3, -1)
            yield points, np.frombuffer(self._file.read(size), np.uint8)


def _classes_of(piece: Piece) -> Classes:
    if piece.classes is None:
        return np.zeros(piece.points.shape[1], np.uint8)
    return np.nan_to_num(piece.classes).clip(0, 127).astype(np.uint8)


def _is_noise(classes: Classes) -> Flags:
    return (classes == NOISE[0]) | (classes == NOISE[1])


def _without(
    points: np.ndarray, values: np.ndarray, indices: Integers
) -> tuple[np.ndarray, np.ndarray]:
    """Takes points and a value for each. Rows stay contiguous, which makes later steps faster."""
    if len(indices) == 0:
        return points, values
    return np.stack([np.delete(row, indices) for row in points]), np.delete(values, indices)


def _valid(points: np.ndarray, classes: Classes) -> tuple[Floats, Classes]:
    points, classes = _without(points, classes, np.flatnonzero(~is_valid(points)))
    return points.astype(float, copy=False), classes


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


def _measure(pieces: Iterator[tuple[Floats, Classes]], count: int) -> tuple[Floats, float, Floats]:
    """The cloud's middle, its spacing and `Scene.facing`, from a sample.

    The spacing is the side of the square that a point stands for, in the sparser parts.
    """
    neighbours = 16
    share = min(SAMPLE_POINTS / count, 1)
    random = np.random.default_rng(0)
    parts = [
        points[:, random.choice(points.shape[1], math.ceil(share * points.shape[1]), replace=False)]
        for points, _ in pieces
    ]
    sample = np.unique(np.hstack(parts).T, axis=0)
    middle = np.median(sample, axis=0)
    if len(sample) <= neighbours:
        return middle, 0.0, np.zeros(3)
    distance, near = KDTree(sample).query(sample[:: len(sample) // 5000 + 1], neighbours + 1)
    spacing_m = float(np.quantile(distance[:, -1], 0.75) * np.sqrt(np.pi / neighbours * share))
    # A patch's normal is the direction in which it spreads least.
    patches = sample[near] - sample[near].mean(axis=1, keepdims=True)
    normals = np.linalg.eigh(patches.transpose(0, 2, 1) @ patches)[1][:, :, 0]
    return middle, spacing_m, np.abs(normals).sum(axis=0)
