"""The command `prm-survey`."""

import argparse
import dataclasses
import json
import logging
import os
import re
import signal
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._feedback import ArgumentError, InputError, LimitError, on_command_line
from . import Report, convert
from .options import CHOICES, OUTDOOR_HEADROOM_M

EXAMPLES = """examples:
  prm-survey site.laz -o site.h5
  prm-survey points.xyz -o site.h5 --crs EPSG:25832 --resolution 1 --headroom 50
  prm-survey tiles/*.tif -o site.h5
  prm-survey model.obj -o site.h5 --crs EPSG:32632 --offset 465000,5249000,0 --margin 20
  prm-survey hall.ply -o hall.h5 --fill none --resolution 0.1"""


def parser() -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(
        prog="prm-survey",
        usage="%(prog)s FILE... -o MAP.h5 [OPTIONS]",
        description="Turn a point cloud, a GeoTIFF of heights or a mesh into a map for prm.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = result.add_argument
    add(
        "source",
        metavar="FILE",
        nargs="+",
        help="LAS, LAZ, PCD, PLY, XYZ, GeoTIFF, OBJ, STL, OFF or glTF; several make one map",
    )
    add("-o", "--output", required=True, metavar="MAP.h5", help="the map to write")
    add("--resolution", type=float, metavar="R", help="cell size in metres (default: chosen)")
    add(
        "--headroom",
        type=float,
        metavar="METRES",
        help=f"free air above the top (default {OUTDOOR_HEADROOM_M:g}; 0 with --fill none)",
    )
    add("--margin", type=float, default=0, metavar="METRES", help="free space to add on each side")
    add("--band", type=int, metavar="N", help="the band of a raster that holds the heights")
    add("--offset", metavar="X,Y,Z", help="the point that the file's coordinates count from")
    add("--crs", help="the survey's own coordinate system if it states none, such as EPSG:25832")
    add(
        "--fill",
        choices=CHOICES["fill"],
        default="solid",
        help="solid (default) blocks all under the surface; none is for indoor scans",
    )
    add("--unit", choices=CHOICES["unit"], help="of a survey without a CRS (default m)")
    add("--height-unit", choices=CHOICES["height_unit"], help="of z (default: the file's)")
    add("--up", choices=CHOICES["up"], help="the axis that points up (default z; y in glTF)")
    add("--keep-strays", action="store_true", help="keep isolated points too")
    add("--json", action="store_true", help="print the result as JSON")
    add("-q", "--quiet", action="store_true", help="no summary, progress or log; errors only")
    return result


def parse(words: Sequence[str]) -> dict[str, Any]:
    joined: list[str] = []
    for word in words:
        # argparse would take an offset such as -5,3 for an option.
        if joined[-1:] == ["--offset"] and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return vars(parser().parse_intermixed_args(joined))


def summary(report: Report, chosen: bool) -> str:
    def counts(by_name: dict[str, int]) -> str:
        return ", ".join(f"{n:,} {name.replace('_', '-')}" for name, n in by_name.items() if n)

    def share(cells: int) -> str:
        return f"{cells / (report.free + report.blocked + report.unknown):.2%} ({cells:,} cells)"

    place = "none; --crs names the survey's"
    if report.centre:
        latitude, longitude = report.centre
        place = f"{report.crs}, from {report.source_crs}; around {latitude:.5f}, {longitude:.5f}"
    rows = {
        "map": report.file,
        "survey": f"{report.format}, {counts(report.read)}",
        "dropped": counts(report.dropped) or "nothing",
        "crs": place,
        "size": " x ".join(map(str, report.size)) + " cells",
        "resolution": f"{report.resolution[0]:g} m" + " (chosen; --resolution sets it)" * chosen,
        "origin": ", ".join(f"{value:.12g}" for value in report.origin),
        "heights": "{:.2f} to {:.2f} m, and {:g} m of headroom".format(
            *report.heights, report.headroom
        ),
        "fill": f"{report.fill}; {report.filled_columns:,} columns in small gaps filled",
        "free": share(report.free),
        "blocked": share(report.blocked),
        "unknown": share(report.unknown),
    }
    return "\n".join(f"{name:12}{value}" for name, value in rows.items())


def show(line: str) -> None:
    """Replaces the last line of a terminal."""
    if sys.stderr.isatty():
        print(f"\r{line}\033[K", end="", file=sys.stderr, flush=True)


def show_bar(stage: str, done: float) -> None:
    show(f"{stage:7}[{'#' * round(30 * done):30}] {done:.0%}")


def log(level: str, message: object) -> None:
    show("")
    print(f"prm-survey: {level}: {message}", file=sys.stderr)


def explain(error: Exception, sources: list[str]) -> tuple[int, str]:
    """The exit status and the message for a failure."""
    source = ", ".join(sources)
    match error:
        case ArgumentError():
            return 2, str(error)
        case LimitError():
            return 5, str(error)
        case InputError():
            return 3, str(error)
        case MemoryError():
            return 5, f"{source}: out of memory; give a larger --resolution, or crop the survey"
        case OSError() if error.filename:
            status = 3 if Path(error.filename) in map(Path, sources) else 1
            return status, f"{error.filename}: {error.strerror}"
        case ModuleNotFoundError():
            return 1, str(error)
    return 1, f"{source}: internal error: {error!r}"


def put(result: str) -> int:
    """Prints the result, and returns the exit status."""
    try:
        print(result.encode(errors="backslashreplace").decode(), flush=True)
    except OSError as error:
        # Python would try once more at its exit, and report that too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        log("error", f"the map is written, but its summary cannot be printed: {error.strerror}")
        return 1
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status, which means what prm's does."""
    arguments = parse(sys.argv[1:] if argv is None else argv)
    as_json, quiet = arguments.pop("json"), arguments.pop("quiet")
    # An exception, so that a half-written output is removed.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    # What matters of the libraries' logs comes back as an error of ours.
    logging.getLogger().addHandler(logging.NullHandler())

    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: None if quiet else log("warning", message)
        before = on_command_line.set(True)
        try:
            report = convert(**arguments, progress=False if quiet else show_bar)
        except Exception as error:
            status, message = explain(error, arguments["source"])
            log("error", message)
            return status
        finally:
            on_command_line.reset(before)
            show("")
    if as_json:
        return put(json.dumps({"kind": "map", **dataclasses.asdict(report)}, separators=(",", ":")))
    return 0 if quiet else put(summary(report, chosen=arguments["resolution"] is None))
