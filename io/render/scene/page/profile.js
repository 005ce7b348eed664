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
 * @param {string} name
 * @param {number[][]} curve For each point, its share of the way and its value in metres.
 * @param {number} lowest The value at the chart's foot.
 * @param {number} [level] A value to rule a line at.
 */
function addChart(name, curve, lowest, level) {
  const highest = curve.reduce((most, [, value]) => Math.max(most, value), lowest);
  const y = (/** @type {number} */ value) => 1 - (value - lowest) / (highest - lowest || 1);
  const chart = add(byId("charts"), "figure", { className: name.toLowerCase() });
  add(chart, "figcaption", { textContent: name });
  const scale = add(chart, "div");
  for (const value of [highest, lowest]) add(scale, "span", { textContent: metres(value) });

  const svg = addSvg(chart, "svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });
  const points = curve.map(([share, value]) => `${share},${y(value)}`).join(" ");
  addSvg(svg, "polygon", { points: `0,1 ${points} 1,1` });
  addSvg(svg, "polyline", { points });
  if (level) addSvg(svg, "path", { d: `M0,${y(level)} H1`, class: "level" });
  addSvg(svg, "path", { d: "M0,0 V1", class: "cursor" });
  return svg;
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
  const { clearance } = route;
  const charts = [];
  let facts = metres(route.length);

  byId("charts").replaceChildren();
  if (!stage.isFlat) {
    charts.push(addChart("Height", line.map(({ at, share }) => [share, height(at)]), scene.floor));
  }
  if (clearance) {
    const curve = clearance.map((value, k) => [k / (clearance.length - 1), value]);
    charts.push(addChart("Clearance", curve, 0, scene.robotRadius));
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
