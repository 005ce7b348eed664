// Nodes, edges and routes. Tinted boxes would hide them, so their order paints them earlier.

/** More routes than this would hide the map if they were bold. */
const MOST_BOLD_ROUTES = 30;

/** @param {number[]} places The x, y and z of each. */
function geometryOf(places) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(places, 3));
  return geometry;
}

/**
 * @param {number[]} places
 * @param {number} size In pixels.
 * @param {object} settings For the material.
 */
function dots(places, size, settings) {
  const material = new THREE.PointsMaterial({ size, sizeAttenuation: false, transparent: true });
  material.setValues(settings);
  material.onBeforeCompile = (/** @type {{fragmentShader: string}} */ shader) => {
    const round = "$& if (length(gl_PointCoord - 0.5) > 0.5) discard;";
    shader.fragmentShader = shader.fragmentShader.replace("void main() {", round);
  };
  return Object.assign(new THREE.Points(geometryOf(places), material), { renderOrder: 6 });
}

/**
 * @param {number[]} ends Two places for each line.
 * @param {object} settings For the material.
 */
function thinLines(ends, settings) {
  const material = new THREE.LineBasicMaterial({ transparent: true, depthWrite: false });
  material.setValues(settings);
  return Object.assign(new THREE.LineSegments(geometryOf(ends), material), { renderOrder: 5 });
}

/**
 * @param {Stage} stage
 * @param {Roadmap} roadmap
 */
function nodeDots(stage, { nodes }) {
  const size = THREE.Math.clamp(260 / Math.sqrt(nodes.length), 2.5, 5);
  return dots(nodes, size, {
    color: colour("node"),
    clippingPlanes: [stage.cutPlane],
    depthTest: !stage.isFlat,
  });
}

/**
 * @param {Stage} stage
 * @param {Roadmap} roadmap
 */
function edgeLines(stage, { nodes, edges }) {
  const ends = edges.flatMap((node) => nodes.slice(3 * node, 3 * node + 3));
  return thinLines(ends, {
    color: colour("edge"),
    opacity: stage.isFlat ? 0.7 : 0.45,
    clippingPlanes: [stage.cutPlane],
  });
}

/**
 * Routes are never cut off, and show faintly where an obstacle hides them.
 * @param {Stage} stage
 * @param {Route[]} routes
 * @param {string} paint
 * @param {number} width In pixels.
 * @returns {Object3D}
 */
function routeLines(stage, routes, paint, width) {
  const ends = [];
  for (const { points } of routes) {
    for (let k = 3; k < points.length; k += 3) {
      const segment = points.slice(k - 3, k + 3);
      if ([0, 1, 2].some((axis) => segment[axis] !== segment[axis + 3])) ends.push(...segment);
    }
  }
  const color = colour(paint);
  if (routes.length > MOST_BOLD_ROUTES) return thinLines(ends, { color, opacity: 0.6 });

  const geometry = new THREE.LineSegmentsGeometry().setPositions(ends);
  const pass = (/** @type {number} */ opacity, /** @type {boolean} */ depthTest) => {
    const material = new THREE.LineMaterial({ color, linewidth: width, transparent: true });
    material.depthTest = material.depthWrite = depthTest;
    material.uniforms.opacity.value = opacity;
    material.uniforms.resolution.value = stage.pixels;
    return Object.assign(new THREE.LineSegments2(geometry, material), { renderOrder: 7 });
  };
  return new THREE.Group().add(pass(stage.isFlat ? 1 : 0.3, false), pass(1, true));
}

/**
 * A flight's take-off and landing, with a dot on the ground.
 * @param {Stage} stage
 * @param {number[]} home
 * @param {number[]} top
 * @returns {Object3D}
 */
function climbLine(stage, home, top) {
  const climb = { label: "", length: 0, points: [...home, ...top] };
  const pad = dots(home, 12, { color: colour("climb"), depthTest: false });
  return routeLines(stage, [climb], "climb", 3.5).add(pad);
}
