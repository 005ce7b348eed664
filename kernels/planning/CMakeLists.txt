target_sources(prm_kernels PRIVATE
  ball_robot.cpp
  cell_robot.cpp
  joins.cpp
  map_lengths.cpp
  map_router.cpp
  planner.cpp
  roadmap_graph.cpp
  roadmap_router.cpp
  robot.cpp
  route_shaper.cpp
  routes.cpp
  snap.cpp)
