target_sources(prm_kernels PRIVATE
  clearance.cpp
  corners.cpp
  curve.cpp
  elastic_band.cpp
  funnel.cpp
  lattice_lines.cpp
  polyline.cpp
  taut.cpp
  timing.cpp)
