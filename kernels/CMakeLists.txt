prm_add_layer(prm_kernels
  cpu/executor.cpp
  cpu/free_space.cpp
  cpu/host_resources.cpp
  cpu/thread_pool.cpp
  model/bit_grid.cpp
  model/geometry.cpp
  model/limits.cpp
  model/map.cpp
  model/profile.cpp
  model/route.cpp
  model/sizes.cpp)
target_link_libraries(prm_kernels PUBLIC fmt::fmt Threads::Threads)

add_subdirectory(search)
