"""The formats. A format's module, and so its library, is imported only when a file needs it."""

import importlib
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..._feedback import ArgumentError, InputError, PrmWarning
from ..cloud import Cloud
from ..mesh import Mesh
from ..options import Options
from ..raster import Raster


@dataclass(frozen=True)
class Format:
    name: str
    module: str
    #: A pattern for the file's first bytes. Without one, the ending decides.
    signature: bytes | None
    endings: str

    @property
    def has_bands(self) -> bool:
        return self.module == "heights"

    def read(self, path: Path, options: Options, cleanup: ExitStack) -> Cloud | Mesh | Raster:
        reader = importlib.import_module(f".{self.module}", __name__)
        with library_errors():
            return reader.read(path, options, cleanup)


FORMATS = (
    Format("LAS", "las", rb"LASF", ".las .laz"),
    Format("PCD", "pcd", rb"(#.*\n|\s*\n)*(VERSION|FIELDS|COLUMNS)\s", ".pcd"),
    Format("PLY", "ply", rb"ply\s", ".ply"),
    Format("GeoTIFF", "heights", rb"II[*+]\0|MM\0[*+]", ".tif .tiff"),
    Format("ASCII grid", "heights", rb"(?i)(\xef\xbb\xbf)?\s*n(cols|rows)\s", ""),
    Format("mesh", "obj", None, ".obj"),
    Format("mesh", "stl", None, ".stl"),
    Format("mesh", "off", None, ".off"),
    Format("mesh", "gltf", None, ".glb .gltf"),
    Format("XYZ", "xyz", None, ".xyz .txt .csv .tsv .pts .asc .xyzrgb .xyzn"),
)


def format_of(path: Path) -> Format:
    try:
        if path.exists() and not path.is_file():
            raise InputError("it is a folder or a pipe; give its files")
        with path.open("rb") as file:
            head = file.read(4096)
    except OSError as error:
        raise OSError(error.errno, f"cannot read it: {error.strerror}", str(path)) from error
    if not head:
        raise InputError("the file is empty; copy or save it again")
    for known in FORMATS:
        if known.signature and re.match(known.signature, head):
            return known
    for known in FORMATS:
        if path.suffix.lower() in known.endings.split():
            if known.signature:
                raise InputError(f"it does not begin as {known.name} does; copy or save it again")
            return known
    endings = ", ".join(" ".join(known.endings for known in FORMATS).split())
    raise InputError(f"it is no survey that prm-survey reads; unpack or export it as {endings}")


@contextmanager
def library_errors() -> Iterator[None]:
    """Each library has its own ways to fail on a bad file, down to an IndexError."""
    try:
        yield
    except (ArgumentError, InputError, PrmWarning, MemoryError, ModuleNotFoundError):
        raise
    except BaseException as error:
        # A panic in a library that is written in Rust is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        cause = " ".join(str(error.__cause__ or error).split())[:200]
        raise InputError(
            f"it is truncated or damaged ({cause or type(error).__name__}); copy or export it again"
        ) from error


def check_count(found: int, stated: int, what: str = "points") -> None:
    """What is missing, or what a reader would pass over, may be a tower."""
    if found < stated:
        raise InputError(
            f"it is truncated: it holds {found:,} of its {stated:,} {what}; copy it again"
        )
    if found > stated:
        raise InputError(
            f"it holds {found:,} {what}, and its header says {stated:,}; export it again"
        )
