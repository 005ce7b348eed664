target_sources(prm_kernels PRIVATE
  costs_to_goal.cpp
  fleet.cpp
  moves.cpp
  network.cpp
  precedence.cpp
  scheduler.cpp
  timed_search.cpp
  traffic.cpp)
