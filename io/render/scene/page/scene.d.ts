// What scene.cpp writes. Places are in cells along the map's own axes, unless said otherwise.

/** For each box, its lowest corner's x, y and z, then its sizes; in the order of that z. */
type Boxes = number[];

interface Scene {
  extent: number[];
  /** Metres per cell. */
  resolution: number[];
  yaw: number;
  /** The world z of the map's underside. */
  floor: number;
  layersShown: number;
  robotRadius: number;
  /** The least and the most height over the ground, in metres. */
  aboveGround?: number[];
  obstacles: Boxes;
  unknown: Boxes;
  /** Of that, what lies near the waypoints, and near the routes that the page opens on. */
  unknownNearby: Boxes;
  zones: Boxes;
  margin: Boxes;
  waypoints: Waypoint[];
  roadmap?: Roadmap;
  fleet?: Fleet;
  notes: string[];
}

interface Fleet {
  /** In metres. */
  verticalRadius: number;
  robots: Robot[];
}

/** One that has no route has its start as its only point. */
interface Robot {
  name: string;
  isRouted: boolean;
  points: number[];
  /** In seconds, one for each point. */
  times: number[];
}

interface Waypoint {
  name: string;
  at: number[];
  world: number[];
  /** Why the tour does not reach it. */
  trouble?: string;
}

/** The counts include what is not drawn. */
interface Roadmap {
  /** The x, y and z of each node, in cells. */
  nodes: number[];
  nodeCount: number;
  /** Two nodes for each. */
  edges: number[];
  edgeCount: number;
  tour?: Route;
  /** Whether the routes answer queries; otherwise they join the waypoints. */
  isPlanned: boolean;
  routes: Route[];
  routeCount: number;
}

interface Route {
  label: string;
  /** In metres. */
  length: number;
  points: number[];
  /** The least in each of so many equal stretches, in metres. Absent without obstacles. */
  clearance?: number[];
  /** The world z under the ends of those stretches; null where not known. Absent on a 2D map. */
  ground?: (number | null)[];
  /** Where a flight takes off and lands, under its first point. */
  home?: number[];
}

// The packaged three.js has no declarations.
declare const THREE: any;
type Object3D = any;
type Vector3 = any;
