// Boxes of cells. The cut lowers their tops instead of clipping them, so they stay solid.

const SOLID_VERTEX = `
  uniform float cut;
  varying vec3 place;
  varying float above;
  void main() {
    place = vec3(position.xy, min(position.z, cut));
    above = position.z - place.z;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(place, 1.0);
  }`;

const SOLID_FRAGMENT = `
  uniform vec3 low;
  uniform vec3 high;
  uniform vec3 section;
  uniform float layers;
  uniform float opacity;
  varying vec3 place;
  varying float above;
  void main() {
    vec3 facing = abs(normalize(cross(dFdx(place), dFdy(place))));
    vec3 paint = above > 0.25 && facing.z > 0.5 ? section : mix(low, high, place.z / layers);
    gl_FragColor = vec4(paint * dot(facing * facing, vec3(0.68, 0.84, 1.0)), opacity);
  }`;

// Corner k lies on the high side in x, y and z where k has the bits 1, 2 and 4. The top is first.
const BOX_TRIANGLES = [
  [4, 5, 7, 6], [0, 2, 3, 1], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5],
].flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);

/**
 * @param {Boxes} boxes
 * @param {number[]} triangles
 */
function boxGeometry(boxes, triangles) {
  const count = boxes.length / 6;
  const corners = new Float32Array(count * 8 * 3);
  const indices = new Uint32Array(count * triangles.length);
  for (let box = 0; box < count; ++box) {
    for (let corner = 0; corner < 8; ++corner) {
      for (let axis = 0; axis < 3; ++axis) {
        const size = corner & (1 << axis) ? boxes[6 * box + 3 + axis] : 0;
        corners[(8 * box + corner) * 3 + axis] = boxes[6 * box + axis] + size;
      }
    }
    triangles.forEach((corner, k) => (indices[box * triangles.length + k] = 8 * box + corner));
  }
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(corners, 3));
  geometry.setIndex(new THREE.BufferAttribute(indices, 1));
  return geometry;
}

/**
 * @param {Stage} stage
 * @param {Boxes} boxes
 * @param {{section: string, low?: string, high?: string, opacity?: number, order: number}} look
 *   The colours where cut, at the floor and at the top. A higher order is painted later.
 * @returns {Object3D}
 */
function solids(stage, boxes, { section, low = section, high = section, opacity = 1, order }) {
  const triangles = stage.isFlat ? BOX_TRIANGLES.slice(0, 6) : BOX_TRIANGLES;
  const geometry = boxGeometry(boxes, triangles);
  const uniforms = {
    cut: stage.cut,
    low: { value: colour(low) },
    high: { value: colour(high) },
    section: { value: colour(section) },
    layers: { value: stage.extent[2] },
    opacity: { value: opacity },
  };
  const group = new THREE.Group();
  const addPass = (/** @type {object} */ settings) => {
    const material = new THREE.ShaderMaterial({
      uniforms,
      vertexShader: SOLID_VERTEX,
      fragmentShader: SOLID_FRAGMENT,
      extensions: { derivatives: true },
      ...settings,
    });
    const mesh = new THREE.Mesh(geometry, material);
    mesh.frustumCulled = false;
    mesh.renderOrder = order + group.children.length / 2;
    mesh.onBeforeRender = () => {
      let below = 0;
      while (boxes[6 * below + 2] < stage.cut.value) ++below;
      geometry.setDrawRange(0, below * triangles.length);
    };
    group.add(mesh);
  };

  if (stage.isFlat) {
    addPass({ depthTest: false });
  } else if (opacity === 1) {
    // Without the offset, the faces between boxes would show as seams.
    addPass({ polygonOffset: true, polygonOffsetFactor: 1 });
  } else {
    // Depth comes first, so that only the nearest face tints and none between two boxes shows.
    const tint = { transparent: true, polygonOffset: true, polygonOffsetFactor: -1 };
    addPass({ ...tint, colorWrite: false });
    addPass(tint);
  }
  return group;
}
