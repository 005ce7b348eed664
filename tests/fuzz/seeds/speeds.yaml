image: depot.png
mode: scale
resolution: 1.5
origin: [0.0, 0.0, 0.3]
negate: 0
occupied_thresh: 1.0
free_thresh: 0.0
