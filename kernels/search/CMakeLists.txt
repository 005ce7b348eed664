target_sources(prm_kernels PRIVATE
  free_boxes.cpp
  grid_search.cpp
  path_finder.cpp
  planner.cpp
  roadmap_search.cpp
  search_graph.cpp
  shorten.cpp
  snap.cpp
  tour.cpp
  tour_costs.cpp
  tour_search.cpp
  waypoint_routes.cpp)
