"""PCD, through pypcd4."""

from contextlib import ExitStack
from pathlib import Path

import pypcd4

from ..cloud import Cloud
from ..frame import Stated
from ..options import Options
from . import records


def read(path: Path, options: Options, cleanup: ExitStack) -> Cloud:
    file = cleanup.enter_context(path.open("rb"))
    lines = []
    for line in file:
        lines.append(line.decode(errors="replace").strip())
        if line.startswith(b"DATA"):
            break
    # The format lets COUNT be left out, and pypcd4 does not.
    fields = next(line.split()[1:] for line in lines if line.startswith("FIELDS"))
    lines.insert(0, "COUNT" + " 1" * len(fields))
    header = pypcd4.MetaData.parse_header(lines)
    if header.data in (pypcd4.Encoding.ASCII, pypcd4.Encoding.BINARY):
        as_text = header.data == pypcd4.Encoding.ASCII
        return Cloud(Stated(), records.pieces(file, header.build_dtype(), header.points, as_text))
    # A compressed cloud is one block.
    return Cloud(Stated(), records.split(pypcd4.PointCloud.from_path(path).pc_data))
