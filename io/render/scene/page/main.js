/**
 * A switch for a part of the scene, which is made when it is first shown.
 * @param {Stage} stage
 * @param {{name: string, paint: string, count?: string, isOn?: boolean}} entry
 * @param {() => Object3D} make
 */
function addSwitch(stage, { name, paint, count = "", isOn = true }, make) {
  const row = add(byId("switches"), "label");
  const box = add(row, "input", { type: "checkbox", name, checked: isOn, autocomplete: "off" });
  box.style.accentColor = `var(--${paint})`;
  add(row, "span", { textContent: name });
  add(row, "small", { textContent: count });
  /** @type {Object3D} */
  let part;
  const apply = () => {
    if (box.checked && !part) stage.cells.add((part = make()));
    if (part) part.visible = box.checked;
    stage.redraw();
  };
  box.addEventListener("change", apply);
  apply();
  return box;
}

/**
 * @param {number} drawn
 * @param {number} all
 */
function countOf(drawn, all) {
  return [...new Set([drawn, all])].map((count) => count.toLocaleString("en")).join(" of ");
}

/**
 * @param {Stage} stage
 * @param {Scene} scene
 */
function showMap(stage, scene) {
  // In 3D all but obstacles are veils, and those that wrap everything start switched off.
  const isOn = stage.isFlat;
  const veil = (/** @type {number} */ order) =>
    stage.isFlat ? { order } : { order: order + 10, opacity: 0.4 };
  const byHeight = { low: "lowest-obstacle", high: "highest-obstacle" };
  const layers = [
    { name: "Obstacles", boxes: scene.obstacles, paint: "obstacle", order: 4, ...byHeight },
    { name: "Zones", boxes: scene.zones, paint: "zone", ...veil(3) },
    { name: "Unknown nearby", boxes: scene.unknownNearby, paint: "unknown-nearby", ...veil(2.5) },
    { name: "Unknown", boxes: scene.unknown, paint: "unknown", isOn, ...veil(2) },
    { name: "Margin", boxes: scene.margin, paint: "margin", isOn, ...veil(1) },
  ];
  for (const layer of layers.filter(({ boxes }) => boxes.length > 0)) {
    addSwitch(stage, layer, () => solids(stage, layer.boxes, { section: layer.paint, ...layer }));
  }
}

/**
 * What the page opens on: the planned routes, or else the tour.
 * @param {Roadmap} [roadmap]
 */
function openingRoutes(roadmap) {
  if (roadmap && roadmap.isPlanned) return roadmap.routes;
  return roadmap && roadmap.tour ? [roadmap.tour] : [];
}

/**
 * @param {Stage} stage
 * @param {Roadmap} roadmap
 */
function showGraph(stage, roadmap) {
  const nodes = countOf(roadmap.nodes.length / 3, roadmap.nodeCount);
  const edges = countOf(roadmap.edges.length / 2, roadmap.edgeCount);
  // They would bury a tour or a planned route.
  const isOn = openingRoutes(roadmap).length === 0;
  addSwitch(stage, { name: "Nodes", paint: "node", count: nodes, isOn }, () =>
    nodeDots(stage, roadmap),
  );
  addSwitch(stage, { name: "Edges", paint: "edge", count: edges, isOn }, () =>
    edgeLines(stage, roadmap),
  );
}

/**
 * The tour and the routes, of which one is chosen for the charts.
 * @param {Stage} stage
 * @param {Scene} scene
 * @param {Roadmap} roadmap
 */
function showRoutes(stage, scene, { tour, routes, routeCount, isPlanned }) {
  const chosen = new THREE.Group();
  /** @type {{route: Route, box: HTMLInputElement}[]} */
  const choices = [];
  if (tour) {
    const entry = { name: "Tour", paint: "tour", isOn: !isPlanned };
    const box = addSwitch(stage, entry, () => routeLines(stage, [tour], "tour", 3.5));
    const { home } = tour;
    if (home) {
      addSwitch(stage, { name: "Take-off and landing", paint: "climb", isOn: !isPlanned }, () =>
        climbLine(stage, home, tour.points.slice(0, 3)),
      );
    }
    choices.push({ route: tour, box });
  }
  if (routeCount > 0) {
    const count = countOf(routes.length, routeCount);
    const box = addSwitch(stage, { name: "Routes", paint: "route", count, isOn: isPlanned }, () =>
      new THREE.Group().add(routeLines(stage, routes, "route", 2), chosen),
    );
    choices.push(...routes.map((route) => ({ route, box })));
  }
  if (choices.length === 0) return;

  const marker = dots([0, 0, 0], 14, { color: colour("ink"), depthTest: false });
  stage.cells.add(Object.assign(marker, { visible: false, renderOrder: 20 }));
  const mark = (/** @type {number[] | null} */ at) => {
    marker.visible = at !== null;
    if (at) marker.position.fromArray(at);
    stage.redraw();
  };

  const select = /** @type {HTMLSelectElement} */ (byId("route-choice"));
  const choose = () => {
    const { route } = choices[select.selectedIndex];
    chosen.remove(...chosen.children);
    if (route !== tour) {
      chosen.add(routeLines(stage, [route], "route", 4.5));
      chosen.add(dots(route.points.slice(0, 3), 14, { color: colour("route"), depthTest: false }));
    }
    showProfile(stage, scene, route, mark);
    stage.redraw();
  };
  for (const { route } of choices) add(select, "option", { textContent: route.label });
  select.selectedIndex = Math.max(0, choices.findIndex(({ box }) => box.checked));
  select.onchange = () => {
    const { box } = choices[select.selectedIndex];
    if (!box.checked) box.click();
    choose();
  };
  byId("profile").hidden = false;
  choose();
}

/**
 * @param {Stage} stage
 * @param {Waypoint[]} waypoints
 * @param {boolean} isOn Their pins would hide a fleet's robots.
 */
function showWaypoints(stage, waypoints, isOn) {
  const reached = waypoints.filter(({ trouble }) => !trouble).length;
  const entry = { name: "Waypoints", paint: "tour", count: countOf(reached, waypoints.length) };
  addSwitch(stage, { ...entry, isOn }, () => waypointPins(stage, waypoints));
  waypoints.forEach((waypoint, index) => {
    if (!waypoint.trouble) return;
    const note = add(byId("notes"), "li", { className: "unreached" });
    add(note, "bdi", { textContent: waypointTitle(waypoint, index) });
    add(note, "i", { textContent: waypoint.trouble });
  });
}

/**
 * @param {Stage} stage
 * @param {Scene} scene
 */
function connectControls(stage, scene) {
  const slider = /** @type {HTMLInputElement} */ (byId("cut-slider"));
  const cut = () => {
    const layers = slider.valueAsNumber;
    byId("cut-height").textContent = metres(scene.floor + layers * scene.resolution[2]);
    stage.cutAbove(layers);
  };
  Object.assign(slider, { max: scene.extent[2], value: scene.layersShown, oninput: cut });
  byId("cut").hidden = stage.isFlat;
  cut();

  // Not quite upright, so that y points up the screen.
  const above = new THREE.Vector3(0, -1e-4, 1);
  const aside = new THREE.Vector3(-0.35, -1, 0.8);
  byId("from-above").onclick = () => stage.lookFrom(above);
  byId("from-aside").onclick = () => stage.lookFrom(aside);
  const places = openingRoutes(scene.roadmap)
    .flatMap(({ points, home = [] }) => points.concat(home));
  if (stage.isFlat) stage.lookFrom(above);
  else stage.lookFrom(aside, places.length > 0 ? stage.boxAround(places) : undefined);
}

function main() {
  /** @type {Scene} */
  const scene = JSON.parse(`${byId("scene").textContent}`);
  byId("no-webgl").hidden = false;
  const stage = new Stage(byId("stage"), scene);
  byId("no-webgl").hidden = true;

  const sides = scene.extent.map((cells, axis) => rounded(cells * scene.resolution[axis]));
  byId("size").textContent = `${sides.slice(0, stage.isFlat ? 2 : 3).join(" × ")} m`;
  for (const note of scene.notes) add(byId("notes"), "li", { textContent: `${note}.` });
  showMap(stage, scene);
  if (scene.roadmap) {
    showGraph(stage, scene.roadmap);
    if (scene.fleet) showFleet(stage, scene, scene.fleet);
    else showRoutes(stage, scene, scene.roadmap);
  }
  if (scene.waypoints.length > 0) showWaypoints(stage, scene.waypoints, !scene.fleet);
  connectControls(stage, scene);
}

main();
