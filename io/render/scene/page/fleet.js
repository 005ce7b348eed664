// A fleet's robots at their true size, and the controls that play their schedule.

/** More names than this would hide the robots. */
const MOST_NAMED_ROBOTS = 60;
const PLAY_RATES = [1, 2, 5, 10, 20, 50, 100];
/** The schedule first plays at a rate that takes no longer, in seconds. */
const USUAL_PLAY_TIME = 30;

/**
 * @param {Robot} robot
 * @param {number} time
 * @returns {{at: number[], state: "moving" | "waiting" | "arrived" | "stranded"}}
 */
function robotAt({ points, times, isRouted }, time) {
  const next = times.findIndex((later) => later > time);
  if (next < 1) return { at: points.slice(-3), state: isRouted ? "arrived" : "stranded" };
  const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
  const from = points.slice(3 * next - 3, 3 * next);
  const way = from.map((value, axis) => points[3 * next + axis] - value);
  const at = from.map((value, axis) => value + share * way[axis]);
  return { at, state: way.some((value) => value !== 0) ? "moving" : "waiting" };
}

/**
 * @param {Stage} stage
 * @param {Scene} scene
 * @param {Fleet} fleet
 * @returns {(time: number) => string} Moves them, and says how many do what.
 */
function addRobots(stage, scene, { robots, verticalRadius }) {
  const radii = [scene.robotRadius, scene.robotRadius, verticalRadius || scene.robotRadius / 100];
  const [x, y, z] = radii.map((radius, axis) => radius / scene.resolution[axis]);
  const ball = stage.isFlat
    ? new THREE.CircleBufferGeometry(1, 32)
    : new THREE.SphereBufferGeometry(1, 16, 12);
  ball.scale(x, y, z);
  const look = { transparent: true, depthTest: !stage.isFlat };
  const paint = (/** @type {string} */ name) =>
    new THREE.MeshBasicMaterial({ color: colour(name), ...look });
  const paints = {
    moving: paint("route"),
    waiting: paint("tour"),
    arrived: paint("edge"),
    stranded: paint("unreached"),
  };
  const bodies = robots.map(() => Object.assign(new THREE.Mesh(ball), { renderOrder: 15 }));
  for (const body of bodies) stage.cells.add(body);

  const labels = (robots.length <= MOST_NAMED_ROBOTS ? robots : []).map(({ name }, index) => {
    const label = add(byId("pins"), "div", { className: "robot" });
    add(label, "bdi", { textContent: name || `${index}` });
    return label;
  });
  stage.afterDraw.push(() =>
    labels.forEach((label, index) => {
      const spot = stage.onScreen(bodies[index].position.toArray());
      label.hidden = spot === null;
      if (spot) label.style.transform = `translate(${spot.x + 5}px, ${spot.y - 19}px)`;
    }),
  );

  return (time) => {
    const counts = { moving: 0, waiting: 0, arrived: 0, stranded: 0 };
    robots.forEach((robot, index) => {
      const { at, state } = robotAt(robot, time);
      bodies[index].position.fromArray(at);
      bodies[index].material = paints[state];
      ++counts[state];
    });
    stage.redraw();
    return `${counts.moving} moving, ${counts.waiting} waiting, ${counts.arrived} arrived`;
  };
}

/**
 * @param {number} duration In seconds.
 * @param {(time: number) => string} moveRobots
 */
function connectPlayer(duration, moveRobots) {
  const slider = /** @type {HTMLInputElement} */ (byId("time-slider"));
  const rate = /** @type {HTMLSelectElement} */ (byId("play-rate"));
  for (const value of PLAY_RATES) add(rate, "option", { textContent: `${value} ×` });
  const fitting = PLAY_RATES.findIndex((value) => duration / value <= USUAL_PLAY_TIME);
  rate.selectedIndex = fitting < 0 ? PLAY_RATES.length - 1 : fitting;

  let time = 0;
  /** The frame that is asked for while it plays, and otherwise 0. */
  let frame = 0;
  const show = (/** @type {number} */ wanted) => {
    slider.valueAsNumber = time = Math.min(wanted, duration);
    const clock = `${time.toFixed(1)} of ${duration.toFixed(1)} s`;
    byId("time-reading").textContent = `${clock}: ${moveRobots(time)}`;
  };
  const pause = () => {
    cancelAnimationFrame(frame);
    frame = 0;
    byId("play").textContent = "Play";
  };
  const playFrom = (/** @type {number} */ then) => {
    frame = requestAnimationFrame((now) => {
      show(time + (Math.max(now - then, 0) / 1000) * PLAY_RATES[rate.selectedIndex]);
      if (time < duration) playFrom(now);
      else pause();
    });
  };
  byId("play").onclick = () => {
    if (frame) return pause();
    if (time >= duration) show(0);
    byId("play").textContent = "Pause";
    playFrom(performance.now());
  };
  Object.assign(slider, { max: duration, oninput: () => show(slider.valueAsNumber) });
  byId("player").hidden = false;
  show(0);
}

/**
 * @param {Stage} stage
 * @param {Scene} scene
 * @param {Fleet} fleet
 */
function showFleet(stage, scene, fleet) {
  const routed = fleet.robots.filter(({ isRouted }) => isRouted);
  const count = countOf(routed.length, fleet.robots.length);
  const routes = routed.map(({ points }) => ({ label: "", length: 0, points }));
  addSwitch(stage, { name: "Routes", paint: "route", count, isOn: !stage.isFlat }, () =>
    routeLines(stage, routes, "route", 1.5),
  );
  fleet.robots.forEach(({ name, isRouted }, index) => {
    if (isRouted) return;
    const note = add(byId("notes"), "li", { className: "unreached" });
    add(note, "bdi", { textContent: name || `Robot ${index}` });
    add(note, "i", { textContent: "no route" });
  });
  const duration = routed.reduce((last, { times }) => Math.max(last, times[times.length - 1]), 0);
  connectPlayer(duration, addRobots(stage, scene, fleet));
}
