// One route's height and clearance along its length. Pointing at a chart marks that place.

/**
 * The route's points, each with its share of the way.
 * @param {Scene} scene
 * @param {Route} route
 */
function stations({ resolution }, { points }) {
  const all = [{ at: points.slice(0, 3), share: 0 }];
  for (let k = 3; k < points.length; k += 3) {
    const steps = resolution.map((side, axis) => side * (points[k + axis] - points[k + axis - 3]));
    all.push({ at: points.slice(k, k + 3), share: all[k / 3 - 1].share + Math.hypot(...steps) });
  }
  const length = all[all.length - 1].share || 1;
  return all.map(({ at, share }) => ({ at, share: share / length }));
}

/**
 * @param {ReturnType<typeof stations>} line
 * @param {number} share
 */
function placeAt(line, share) {
  const next = line.findIndex((station) => station.share > share);
  if (next < 0) return line[line.length - 1].at;
  const [from, to] = [line[next - 1], line[next]];
  const part = (share - from.share) / (to.share - from.share);
  return from.at.map((value, axis) => value + part * (to.at[axis] - value));
}

/**
 * A part of a chart, which its class styles. An area is filled down to the chart's foot. A
 * "bound" shows only as far as the chart reaches without it.
 * @typedef {object} Curve
 * @property {string} kind
 * @property {number[][]} points For each, its share of the way and its value in metres.
 * @property {boolean} [isArea]
 */

/**
 * @param {string} name
 * @param {Curve[]} curves
 */
function addChart(name, curves) {
  const scaling = curves.filter(({ kind }) => kind !== "bound");
  const values = scaling.flatMap(({ points }) => points.map(([, value]) => value));
  const lowest = values.reduce((a, b) => Math.min(a, b));
  const highest = values.reduce((a, b) => Math.max(a, b));
  const y = (/** @type {number} */ value) => 1 - (value - lowest) / (highest - lowest || 1);
  const chart = add(byId("charts"), "figure", { className: name.toLowerCase() });
  add(chart, "figcaption", { textContent: name });
  const scale = add(chart, "div");
  for (const value of [highest, lowest]) add(scale, "span", { textContent: metres(value) });

  const svg = addSvg(chart, "svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });
  for (const { kind, points, isArea } of curves) {
    const line = points.map(([share, value]) => `${share},${y(value)}`).join(" ");
    const outline = `${points[0][0]},1 ${line} ${points[points.length - 1][0]},1`;
    if (isArea) addSvg(svg, "polygon", { points: outline, class: kind });
    addSvg(svg, "polyline", { points: line, class: kind });
  }
  addSvg(svg, "path", { d: "M0,0 V1", class: "cursor" });
  return svg;
}

/**
 * The ground under a route and the bounds on the height over it, with gaps where it is not known.
 * @param {Scene} scene
 * @param {Route} route
 * @returns {Curve[]}
 */
function groundCurves({ aboveGround = [] }, { ground = [] }) {
  /** @type {number[][][]} */
  const runs = [[]];
  ground.forEach((z, k) => {
    if (z === null) runs.push([]);
    else runs[runs.length - 1].push([k / (ground.length - 1), z]);
  });
  return runs
    .filter((points) => points.length > 0)
    .flatMap((points) => [
      { kind: "ground", points, isArea: true },
      ...aboveGround.map((bound) => ({
        kind: "bound",
        points: points.map(([share, z]) => [share, z + bound]),
      })),
    ]);
}

/**
 * @param {Scene} scene
 * @param {Route} route
 * @param {number[][]} heights Of the route itself.
 */
function addHeightChart(scene, route, heights) {
  const curves = [...groundCurves(scene, route), { kind: "way", points: heights }];
  if (route.home) {
    const pad = scene.floor + route.home[2] * scene.resolution[2];
    for (const top of [heights[0], heights[heights.length - 1]]) {
      curves.push({ kind: "climb", points: [[top[0], pad], top] });
    }
  }
  return addChart("Height", curves);
}

/**
 * Fills the footer with the route's charts.
 * @param {Stage} stage
 * @param {Scene} scene
 * @param {Route} route
 * @param {(cells: number[] | null) => void} mark Is told the place that is pointed at.
 */
function showProfile(stage, scene, route, mark) {
  const line = stations(scene, route);
  const height = (/** @type {number[]} */ at) => scene.floor + at[2] * scene.resolution[2];
  const { clearance, ground } = route;
  const charts = [];
  let facts = metres(route.length);

  byId("charts").replaceChildren();
  if (!stage.isFlat) {
    charts.push(addHeightChart(scene, route, line.map(({ at, share }) => [share, height(at)])));
    const band = scene.aboveGround;
    if (band) facts += `, ${band.map(rounded).join(" to ")} m above ground`;
  }
  if (clearance) {
    const curve = clearance.map((value, k) => [k / (clearance.length - 1), value]);
    const rule = (/** @type {number} */ value) => [[0, value], [1, value]];
    charts.push(
      addChart("Clearance", [
        { kind: "foot", points: rule(0) },
        { kind: "room", points: curve, isArea: true },
        { kind: scene.robotRadius > 0 ? "level" : "foot", points: rule(scene.robotRadius) },
      ]),
    );
    facts += `, at least ${metres(Math.min(...clearance))} from obstacles`;
    if (scene.robotRadius > 0) facts += ` (dashed: the radius, ${metres(scene.robotRadius)})`;
  }
  byId("route-facts").textContent = facts;

  for (const chart of charts) {
    chart.onpointermove = ({ clientX }) => {
      const { left, width } = chart.getBoundingClientRect();
      const share = THREE.Math.clamp((clientX - left) / width, 0, 1 - 1e-9);
      const at = placeAt(line, share);
      let reading = `At ${metres(share * route.length)}`;
      if (!stage.isFlat) reading += `, height ${metres(height(at))}`;
      const below = ground ? ground[Math.round(share * (ground.length - 1))] : null;
      if (below !== null) reading += ` (${metres(height(at) - below)} above ground)`;
      if (clearance) {
        reading += `, clearance ${metres(clearance[Math.floor(share * clearance.length)])}`;
      }
      byId("route-reading").textContent = reading;
      byId("charts").style.setProperty("--share", `${share}`);
      mark(at);
    };
    chart.onpointerleave = () => {
      byId("route-reading").textContent = "";
      mark(null);
    };
  }
}
