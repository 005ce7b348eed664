/** The canvas, the camera and the floor. It draws only when something has changed. */
class Stage {
  /**
   * @param {HTMLElement} element
   * @param {Scene} scene
   */
  constructor(element, scene) {
    this.element = element;
    this.extent = scene.extent;
    this.isFlat = scene.extent[2] === 1;
    this.renderer = new THREE.WebGLRenderer({ antialias: true });
    this.renderer.setClearColor(colour("backdrop"));
    this.renderer.localClippingEnabled = true;
    element.prepend(this.renderer.domElement);

    /** Holds everything, in cells: floats could not tell the cells of a UTM map apart. */
    this.cells = new THREE.Group();
    this.cells.scale.fromArray(scene.resolution);
    this.cells.rotation.z = scene.yaw;
    this.cells.add(this.floor());
    this.world = new THREE.Scene().add(this.cells);
    this.world.updateMatrixWorld();

    /** The height of the cut: in cells for shaders, and as a plane for other materials. */
    this.cut = { value: 0 };
    this.cutPlane = new THREE.Plane(new THREE.Vector3(0, 0, -1));
    this.pixels = new THREE.Vector2();
    /** @type {(() => void)[]} */
    this.afterDraw = [];
    this.isStale = false;

    this.camera = new THREE.PerspectiveCamera(28);
    this.camera.up.set(0, 0, 1);
    this.controls = new THREE.OrbitControls(this.camera, this.renderer.domElement);
    this.controls.screenSpacePanning = true;
    this.controls.addEventListener("change", () => this.redraw());
    this.renderer.domElement.addEventListener("webglcontextrestored", () => this.redraw());
    new ResizeObserver(() => this.fitElement()).observe(element);
  }

  floor() {
    const [nx, ny] = this.extent;
    return new THREE.Mesh(
      new THREE.PlaneBufferGeometry(nx, ny).translate(nx / 2, ny / 2, this.isFlat ? 0.5 : 0),
      new THREE.MeshBasicMaterial({ color: colour("paper"), depthWrite: false }),
    );
  }

  /** @param {number} layers */
  cutAbove(layers) {
    this.cut.value = this.isFlat ? 0.5 : layers;
    this.cutPlane.constant = layers * this.cells.scale.z;
    this.redraw();
  }

  /** @param {number[]} cells */
  inWorld(cells) {
    return this.cells.localToWorld(new THREE.Vector3().fromArray(cells));
  }

  /**
   * The lowest and the highest corner of a box that holds the places and some of the map around.
   * @param {number[]} places The x, y and z of each.
   */
  boxAround(places) {
    const box = new THREE.Box3().setFromArray(places);
    box.expandByScalar(8 + box.min.distanceTo(box.max) / 25);
    box.intersect(new THREE.Box3(new THREE.Vector3(), new THREE.Vector3(...this.extent)));
    return [box.min.toArray(), box.max.toArray()];
  }

  /**
   * Moves the camera to where it sees a box: by default the map, as far as that is not cut off.
   * @param {Vector3} direction From the map towards the camera.
   * @param {number[][]} box
   */
  lookFrom(direction, box = [[0, 0, 0], [this.extent[0], this.extent[1], this.cut.value]]) {
    const centre = this.inWorld(box[0]).lerp(this.inWorld(box[1]), 0.5);
    this.camera.position.copy(centre).add(direction);
    this.camera.lookAt(centre);
    this.camera.updateMatrixWorld();

    const upwards = 0.96 * Math.tan(THREE.Math.degToRad(this.camera.fov / 2));
    const across = (upwards * this.element.clientWidth) / this.element.clientHeight || upwards;
    let distance = 0;
    for (let k = 0; k < 8; ++k) {
      const corner = this.inWorld([0, 1, 2].map((axis) => box[(k >> axis) & 1][axis]));
      const { x, y, z } = this.camera.worldToLocal(corner);
      const needed = Math.max(Math.abs(x) / across, Math.abs(y) / upwards);
      distance = Math.max(distance, needed + z + direction.length());
    }
    this.camera.position.copy(direction).setLength(distance).add(centre);
    this.controls.target.copy(centre);
    this.controls.update();
  }

  /**
   * @param {number[]} cells
   * @returns {{x: number, y: number} | null} In CSS pixels; null if out of sight.
   */
  onScreen(cells) {
    const { x, y, z } = this.inWorld(cells).project(this.camera);
    if (![x, y, z].every((value) => Math.abs(value) <= 1)) return null;
    return { x: ((1 + x) / 2) * this.pixels.x, y: ((1 - y) / 2) * this.pixels.y };
  }

  fitElement() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width === this.pixels.x && height === this.pixels.y) return;
    this.pixels.set(width, height);
    this.renderer.setDrawingBufferSize(width, height, window.devicePixelRatio);
    this.camera.aspect = width / height;
    this.redraw();
  }

  redraw() {
    if (this.isStale) return;
    this.isStale = true;
    requestAnimationFrame(() => this.draw());
  }

  draw() {
    this.fitElement();
    this.isStale = false;
    const distance = this.camera.position.distanceTo(this.controls.target);
    this.camera.near = distance / 100;
    this.camera.far = 2 * (distance + this.inWorld(this.extent).length());
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.world, this.camera);
    for (const action of this.afterDraw) action();
  }
}
