target_sources(prm_kernels PRIVATE
  clearance.cpp
  continuous_planner.cpp
  corners.cpp
  curve.cpp
  elastic_band.cpp
  funnel.cpp
  lattice_lines.cpp
  lattice_planner.cpp
  polyline.cpp
  route_shaper.cpp
  taut.cpp
  timing.cpp)
