target_sources(prm_kernels PRIVATE
  directed_tour.cpp
  tour.cpp
  tour_costs.cpp
  tour_search.cpp
  waypoint_routes.cpp)
