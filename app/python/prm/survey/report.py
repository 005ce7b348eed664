"""What a conversion tells its caller."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Report:
    """The fields are the keys of `prm-survey --json`. Lengths are metres."""

    file: str
    #: The files, and their formats, with commas between them.
    source: str
    format: str
    #: How many `points`, `pixels` or `triangles` the files hold.
    read: dict[str, int]
    #: How many of them were left out, by cause: `invalid`, `noise`, `stray` or `no_data`.
    dropped: dict[str, int]
    source_crs: str | None
    crs: str | None
    #: Latitude and longitude of the map's middle.
    centre: tuple[float, float] | None
    size: tuple[int, int, int]
    resolution: tuple[float, float, float]
    origin: tuple[float, float, float]
    #: The lowest and highest z of the survey.
    heights: tuple[float, float]
    headroom: float
    fill: str
    #: Columns in small gaps, which took their neighbours' height.
    filled_columns: int
    free: int
    blocked: int
    unknown: int
