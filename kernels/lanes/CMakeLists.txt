target_sources(prm_kernels PRIVATE
  directions.cpp
  docks.cpp
  floor.cpp
  lanes.cpp
  plane_graph.cpp
  regions.cpp
  rulings.cpp
  shortcuts.cpp
  skeleton.cpp
  spurs.cpp
  straighten.cpp
  tighten.cpp
  trips.cpp)
