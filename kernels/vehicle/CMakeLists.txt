target_sources(prm_kernels PRIVATE
  core_regions.cpp
  drive.cpp
  explorer.cpp
  improve.cpp
  local_paths.cpp
  manoeuvre.cpp
  path_check.cpp
  pose_graph.cpp
  pose_index.cpp
  pose_sampler.cpp
  sliding_test.cpp
  vehicle_router.cpp
  vehicle_space.cpp)
