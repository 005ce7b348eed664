target_sources(prm_kernels PRIVATE
  drive.cpp
  explorer.cpp
  improve.cpp
  path_check.cpp
  pose_graph.cpp
  pose_index.cpp
  pose_sampler.cpp
  separation.cpp
  vehicle_router.cpp
  vehicle_space.cpp)
