prm_add_test(kernels SOURCES
  backends.cpp
  collision_test.cpp
  geometry_test.cpp
  host_test.cpp
  inflation_test.cpp
  lanes_test.cpp
  matrices_test.cpp
  neighbours_test.cpp
  poses_test.cpp
  sampling_test.cpp
  true_margin_test.cpp
  zone_test.cpp)
if(PRM_HAS_CUDA)
  target_sources(kernels_test PRIVATE soak_test.cu)
endif()
