// Waypoints are elements over the canvas, so that the browser sets their names as plain text.

const PIN_PIXELS = 20;

/**
 * @param {Waypoint} waypoint
 * @param {number} index
 */
function waypointTitle({ name }, index) {
  return `${index + 1} ${name}`.trim();
}

/**
 * @param {Stage} stage
 * @param {Waypoint[]} waypoints
 * @returns {Object3D} A line from each down to the floor. The pins show whenever it does.
 */
function waypointPins(stage, waypoints) {
  const ends = waypoints.flatMap(({ at: [x, y, z] }) => [x, y, stage.isFlat ? z : 0, x, y, z]);
  const stems = thinLines(ends, { color: colour("ink"), opacity: 0.5 });

  const pins = waypoints.map((waypoint, index) => {
    const { name, at, world, trouble } = waypoint;
    const pin = add(byId("pins"), "div", {
      className: trouble ? "pin unreached" : "pin",
      title: `${waypointTitle(waypoint, index)}\n${world.map(metres).join(", ")}`,
    });
    add(pin, "b", { textContent: `${index + 1}` });
    const label = add(pin, "span", { hidden: !name && !trouble });
    add(label, "bdi", { textContent: name });
    if (trouble) add(label, "i", { textContent: trouble });
    return { at, pin, label };
  });
  // Measured once and together, since each measurement after a change lays the page out anew.
  const widths = pins.map(({ label }) => label.offsetWidth);

  stage.afterDraw.push(() => {
    byId("pins").hidden = !stems.visible;
    const spots = pins.map(({ at }) => stage.onScreen(at));
    pins.forEach(({ pin, label }, index) => {
      const spot = spots[index];
      pin.hidden = !spot;
      if (!spot) return;
      pin.style.transform = `translate(${spot.x}px, ${spot.y}px)`;
      // A name gives way to another pin; pointing at its own pin brings it back.
      const isCovered = (/** @type {typeof spot | null} */ other, /** @type {number} */ k) =>
        other !== null &&
        Math.abs(other.y - spot.y) < PIN_PIXELS &&
        other.x - spot.x < widths[index] + PIN_PIXELS &&
        (other.x > spot.x || (other.x === spot.x && k > index));
      label.classList.toggle("crowded", spots.some(isCovered));
    });
  });
  return stems;
}
