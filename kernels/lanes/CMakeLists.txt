target_sources(prm_kernels PRIVATE
  floor.cpp
  lanes.cpp
  plane_graph.cpp
  regions.cpp
  shortcuts.cpp
  skeleton.cpp
  straighten.cpp)
