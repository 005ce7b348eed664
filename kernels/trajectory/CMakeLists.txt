target_sources(prm_kernels PRIVATE
  clearance.cpp
  corners.cpp
  curve.cpp
  elastic_band.cpp
  funnel.cpp
  lattice_planner.cpp
  lattice_route.cpp
  polyline.cpp
  route_shaper.cpp
  taut.cpp
  timing.cpp)
