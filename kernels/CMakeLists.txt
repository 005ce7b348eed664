prm_add_layer(prm_kernels
  cpu/backend.cpp
  cpu/executor.cpp
  cpu/free_space.cpp
  cpu/host_resources.cpp
  cpu/thread_pool.cpp
  cpu/tile_walk.cpp
  graph/assembly.cpp
  graph/connectivity.cpp
  matrix_plan.cpp
  model/bit_grid.cpp
  model/geometry.cpp
  model/graph_budget.cpp
  model/limits.cpp
  model/map.cpp
  model/profile.cpp
  model/route.cpp
  model/sizes.cpp)
target_link_libraries(prm_kernels PUBLIC fmt::fmt Threads::Threads)

if(PRM_HAS_CUDA)
  target_sources(prm_kernels PRIVATE
    cuda/backend.cu
    cuda/check.cu
    cuda/diagnosis.cu
    cuda/executor.cu
    cuda/matrices.cu
    cuda/rows.cu)
  target_link_libraries(prm_kernels PUBLIC $<LINK_ONLY:CUDA::cudart_static>)
  find_path(PRM_NVTX_INCLUDE nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(PRM_NVTX_INCLUDE)
    target_include_directories(prm_kernels SYSTEM PRIVATE ${PRM_NVTX_INCLUDE})
    set_source_files_properties(model/profile.cpp PROPERTIES COMPILE_DEFINITIONS PRM_HAS_NVTX)
  endif()
else()
  target_sources(prm_kernels PRIVATE cuda/absent.cpp)
endif()

add_subdirectory(sampling)
add_subdirectory(search)
