target_sources(prm_kernels PRIVATE
  costs_to_goal.cpp
  fleet.cpp
  motion.cpp
  network.cpp
  precedence.cpp
  scheduler.cpp
  timed_search.cpp
  traffic.cpp)
