#!/usr/bin/python3
"""Write the sample maps and tables that lie beside this script.

office.h5    2D, 40 x 24 m: rooms, doors and furniture, with waypoints.
town.mat     3D, 72 x 48 x 6 m: houses, towers and a park, in the MATLAB drone layout.
depot.yaml   2D, 30 x 18 m: a ROS map of racks, with unknown space; its image is depot.png.
             It has docks and the tasks of a fleet.
"""

from pathlib import Path

import numpy as np
from make_benchmark_maps import RESOLUTION, write_matlab, write_native
from PIL import Image

HERE = Path(__file__).parent
FREE, UNKNOWN, BLOCKED = 254, 205, 0  # The greys of a ROS map.

OFFICE_WAYPOINTS = {
    "reception": (3.05, 12.05),
    "boardroom": (2.05, 22.05),
    "lab": (22.05, 21.05),
    "library": (37.95, 22.55),
    "kitchen": (37.05, 2.55),
    "desks": (20.05, 2.05),
    "store": (1.85, 1.85),
}
OFFICE_QUERIES = [
    ("reception", "kitchen"),
    ("store", "library"),
    ("boardroom", "desks"),
    ("lab", "store"),
]


class Plan:
    """A 2D array, indexed [y, x], that is drawn on in metres."""

    def __init__(self, width: float, depth: float, cell: float, value: int = 0) -> None:
        self.y, self.x = (np.mgrid[: round(depth / cell), : round(width / cell)] + 0.5) * cell
        self.cells = np.full(self.x.shape, value, np.uint8)

    def box(self, x: float, y: float, width: float, depth: float, value: int = 1) -> None:
        inside = (self.x > x) & (self.x < x + width) & (self.y > y) & (self.y < y + depth)
        self.cells[inside] = value

    def disc(self, x: float, y: float, radius: float, value: int = 1) -> None:
        self.cells[(self.x - x) ** 2 + (self.y - y) ** 2 < radius**2] = value


def office() -> None:
    plan = Plan(40, 24, 0.1, 1)
    # Rooms south and north of a corridor: west wall, width, and the door's place along it.
    for x, width, door in ((0.3, 5.7, 4), (6.2, 5.8, 0.6), (12.2, 17.8, 2), (30.2, 9.5, 1)):
        plan.box(x, 0.3, width, 9.5, 0)
        plan.box(x + door, 9.8, 1.2, 0.2, 0)
    for x, width, door in ((0.3, 10.7, 8.6), (11.2, 5.8, 0.6), (17.2, 10.8, 8.6), (28.2, 11.5, 1)):
        plan.box(x, 14.2, width, 9.5, 0)
        plan.box(x + door, 14, 1.2, 0.2, 0)
    plan.box(0.3, 10, 39.4, 4, 0)
    for x, y in ((30, 1.5), (17, 21.5)):  # Doors between rooms.
        plan.box(x, y, 0.2, 1.2, 0)

    for x in (8, 16, 24, 32):  # Pillars.
        plan.disc(x, 12, 0.45)
    plan.box(3.5, 18, 4.5, 2)  # The boardroom's table.
    plan.disc(3.5, 19, 1)
    plan.disc(8, 19, 1)
    for x in (14.5, 18.5, 22.5, 26.5):  # Desks.
        for y in (3, 6.4):
            plan.box(x, y, 2.4, 1.4)
    for x, y in ((33, 4.5), (36.5, 7), (37, 4.2)):  # The kitchen's tables and counter.
        plan.disc(x, y, 0.7)
    plan.box(33, 0.3, 6.7, 0.8)
    for x, y in ((31, 14.2), (33.4, 16.2), (35.8, 14.2)):  # Bookcases.
        plan.box(x, y, 0.6, 7.5)
    for x, y in ((0.3, 3), (2, 6)):  # Shelves.
        plan.box(x, y, 4, 0.6)
    plan.box(19.5, 17.5, 6, 1.2)  # Benches.
    plan.box(24.3, 17.5, 1.2, 4)
    for x, y in ((8.2, 3), (13.2, 18.5)):  # Desks in the small rooms.
        plan.box(x, y, 2, 1)

    points = np.array([(x, y, 0) for x, y in OFFICE_WAYPOINTS.values()])
    write_native(HERE / "office.h5", plan.cells != 0, points, 0.1, (0, 0, -0.05))

    rows = [f"{name},{x},{y}\n" for name, (x, y) in OFFICE_WAYPOINTS.items()]
    (HERE / "office_waypoints.csv").write_text("name,x,y\n" + "".join(rows))
    ends = [OFFICE_WAYPOINTS[start] + OFFICE_WAYPOINTS[goal] for start, goal in OFFICE_QUERIES]
    rows = [",".join(map(str, query)) + "\n" for query in ends]
    (HERE / "office_queries.csv").write_text("sx,sy,gx,gy\n" + "".join(rows))


def town() -> None:
    layers = 20
    rng = np.random.default_rng(3)
    heights = Plan(72, 48, RESOLUTION)  # In cells.
    for row, y in enumerate((3, 18.5, 34)):
        for column, x in enumerate((3, 20.5, 38, 55.5)):
            if (row, column) == (1, 1):  # The park.
                for u, v in ((2, 2), (7, 1.5), (11.5, 3), (4, 6), (9, 6.5), (1.5, 9.5), (12, 9.5)):
                    heights.disc(x + u, y + v, rng.uniform(0.9, 1.4), int(rng.integers(7, 13)))
            elif (row, column) in ((1, 2), (2, 0), (0, 3)):  # A tower on a podium.
                heights.box(x, y, 13.5, 11, 7)
                heights.disc(x + 6.75, y + 5.5, 4.4, layers)
            else:  # Houses with an alley between them.
                split = rng.uniform(4.5, 7.5)
                heights.box(x, y, split, 11, int(rng.integers(13, layers + 1)))
                heights.box(x + split + 1.5, y, 12 - split, 4.8, int(rng.integers(5, 15)))
                heights.box(x + split + 1.5, y + 6.2, 12 - split, 4.8, int(rng.integers(9, 18)))
    blocked = np.arange(layers)[:, None, None] < heights.cells

    cells = [(5, 5, 3), (120, 5, 6), (234, 54, 5), (234, 154, 8), (90, 94, 4), (5, 154, 6)]
    write_matlab(HERE / "town.mat", blocked, np.array(cells) * RESOLUTION)


def depot() -> None:
    plan = Plan(30, 18, 0.05, UNKNOWN)
    for grow, grey in ((0.15, BLOCKED), (0, FREE)):  # A hall and its loading bay.
        plan.box(1 - grow, 4 - grow, 28 + 2 * grow, 13 + 2 * grow, grey)
        plan.box(17 - grow, 1 - grow, 12 + 2 * grow, 4 + 2 * grow, grey)
    for x in range(4, 26, 3):  # Racks, whose insides no scan has seen.
        for y, length in ((6.5, 3.5), (11.5, 4)):
            plan.box(x, y, 1.2, length, BLOCKED)
            plan.box(x + 0.1, y + 0.1, 1, length - 0.2, UNKNOWN)
    for x, y in ((19, 2), (21, 2), (21, 3.4), (26, 2.6)):  # Pallets.
        plan.box(x, y, 1.2, 0.8, BLOCKED)

    Image.fromarray(plan.cells[::-1]).save(HERE / "depot.png", optimize=True)
    (HERE / "depot.yaml").write_text(
        "image: depot.png\nmode: trinary\nresolution: 0.05\norigin: [-1.0, -4.0, 0.0]\n"
        "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )


def depot_fleet() -> None:
    docks = [(f"gate{k + 1}", 3.575 + 3 * k, 0.475, -1.5708) for k in range(4)]
    docks += [(f"charger{k + 1}", 0.475, 3.525 + 3 * k, 3.1416) for k in range(3)]
    docks += [(f"packing{k + 1}", 27.525, 3.525 + 3 * k, 0) for k in range(3)]
    places = [f"{x:g},{y:g}" for _, x, y, _ in docks]
    rows = [f"{name},{x:g},{y:g},{yaw:g}\n" for name, x, y, yaw in docks]
    (HERE / "depot_docks.csv").write_text("name,x,y,yaw\n" + "".join(rows))
    trips = [(0, 8), (1, 9), (2, 6), (3, 4), (4, 7), (5, 3), (7, 5), (8, 1)]
    rows = [f"cart{k + 1},{places[a]},{places[b]}\n" for k, (a, b) in enumerate(trips)]
    (HERE / "depot_tasks.csv").write_text("name,sx,sy,gx,gy\n" + "".join(rows))


if __name__ == "__main__":
    office()
    town()
    depot()
    depot_fleet()
