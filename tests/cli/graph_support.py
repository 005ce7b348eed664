"""What the tests of given graphs, speed zones and given nodes share."""

import json

import numpy as np
from scipy.sparse import csr_array
from support import PrmTest


def hall():
    """20 x 12 cells of 1 m from 0, 0, with a block from 8, 4 to 12, 8."""
    cells = np.zeros((12, 20), np.int8)
    cells[4:8, 8:12] = 1
    return cells


def touches(cells, a, b):
    """Whether the segment meets a set cell's closed box, on a map of 1 m cells from 0."""
    low = np.argwhere(cells)[:, ::-1]
    a, way = np.array(a[: cells.ndim]), np.subtract(b, a)[: cells.ndim]
    way = np.where(way == 0, 1e-300, way)
    times = np.array([(low - 1e-12 - a) / way, (low + 1 + 1e-12 - a) / way])
    return bool((times.min(0).max(1).clip(min=0) <= times.max(0).min(1).clip(max=1)).any())


def feature(kind, coordinates, **properties):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def node(number, x, y, **properties):
    return feature("Point", [x, y], id=number, **properties)


def edge(number, start, end, **properties):
    """Nav2 takes no notice of the line, and its own graphs may have none."""
    return feature("MultiLineString", [], id=number, startid=start, endid=end, **properties)


def ring():
    """Anticlockwise round the block. Its south side runs both ways, each at a cost of its own."""
    door = {"open": {"type": "open_door", "trigger": "ON_ENTER", "metadata": {"id": 54}}}
    return [
        node(40, 2.25, 2.125, metadata={"class": "=dock", "höhe": [1, 2.5]}),
        node(7, 17.3, 2.125, frame="map"),
        edge(101, 40, 7, metadata={"speed_limit": 33.3}),
        node(12, 17.3, 10.1),
        node(3, 2.25, 10.1),
        edge(100, 7, 40, metadata={"penalty": 4.0}),
        edge(7, 7, 12, operations=door),
        edge(103, 12, 3, cost=2.0, overridable=False),
        edge(104, 3, 40),
    ]


class GraphTest(PrmTest):
    def setUp(self):
        super().setUp()
        self.write_map("hall.h5", hall(), origin=[0, 0, -0.5])

    def write_features(self, name, features, /, **members):
        collection = {"type": "FeatureCollection", **members, "features": features}
        self.write(name, json.dumps(collection))

    def build(self, options, name="roadmap.h5"):
        """Builds and verifies a roadmap of the hall, and returns the log."""
        log = self.prm(f"build hall.h5 -o {name} {options}").stderr
        self.prm(f"verify {name}")
        return log

    def update(self, options, old="roadmap.h5", new="changed.h5"):
        report = self.json(f"update {old} -o {new} {options}")
        self.prm(f"verify {new}")
        return report

    def exported(self, roadmap="roadmap.h5"):
        """The nodes and the edges of its Nav2 graph, each by id."""
        self.path("out.geojson").unlink(missing_ok=True)
        self.prm(f"export {roadmap} -o out.geojson")
        features = json.loads(self.path("out.geojson").read_text("utf-8"))["features"]
        points = [f for f in features if f["geometry"]["type"] == "Point"]
        lines = [f["properties"] for f in features if f["geometry"]["type"] != "Point"]
        nodes, edges = {f["properties"]["id"]: f for f in points}, {e["id"]: e for e in lines}
        self.assertEqual(len(nodes) + len(edges), len(features), "an id is repeated")
        return nodes, edges

    def entries(self, name="roadmap.h5", values="data"):
        """A value of each entry of the stored graph, by its row and column."""
        stored = self.datasets(name)
        indices, count = stored["graph/indices"], len(stored["nodes"])
        data = stored.get(f"graph/{values}", np.zeros(len(indices)))
        graph = csr_array((data, indices, stored["graph/indptr"]), (count, count)).tocoo()
        pairs = zip(graph.row.tolist(), graph.col.tolist(), strict=True)
        return dict(zip(pairs, graph.data.tolist(), strict=True))
