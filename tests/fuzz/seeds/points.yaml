waypoints:
  - {name: dock, x: 0.5, y: 1.5, yaw: 0}
  - pose: {position: {x: 1, y: 2, z: 0}, orientation: [0, 0, 0, 1]}
  - [2, 3, 1.57]
