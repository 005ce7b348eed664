prm_add_layer(prm_kernels
  backend/collision_world.cpp
  backend/comparison.cpp
  backend/gpu_arrays.cpp
  backend/verifying_backend.cpp
  base/executor.cpp
  base/gpu_original.cpp
  base/host_buffer.cpp
  base/host_resources.cpp
  base/profile.cpp
  base/sizes.cpp
  base/thread_pool.cpp
  collision/box_tree.cpp
  collision/collision_checker.cpp
  collision/convex_edges.cpp
  collision/fan.cpp
  collision/free_space.cpp
  collision/ground_band.cpp
  collision/lattice.cpp
  collision/repair.cpp
  collision/sides.cpp
  collision/tile_walk.cpp
  collision/true_margin.cpp
  cpu/backend.cpp
  cpu/pose_rows.cpp
  model/bit_grid.cpp
  model/geometry.cpp
  model/graph.cpp
  model/ground.cpp
  model/limits.cpp
  model/map.cpp
  model/polygon.cpp
  model/regions.cpp
  model/route.cpp
  model/solid_boxes.cpp
  model/speed_zones.cpp
  model/zone.cpp
  roadmap/assembly.cpp
  roadmap/block_layout.cpp
  roadmap/collision_bits.cpp
  roadmap/connectivity.cpp
  roadmap/given_edges.cpp
  roadmap/graph_budget.cpp
  roadmap/near_points.cpp
  roadmap/node_places.cpp
  roadmap/spanner.cpp
  sampling/names.cpp
  sampling/node_set.cpp
  update/map_change.cpp
  update/passing.cpp
  update/retest.cpp)
target_link_libraries(prm_kernels PUBLIC fmt::fmt Threads::Threads prm_dep::hwy ${CMAKE_DL_LIBS})
set(vector_sources collision/tile_walk.cpp motion/sweep.cpp)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Otherwise GCC copies a table of Highway 1.0 to the stack at each use, which is four times as slow.
# AddressSanitizer would take that table for a local that has ended.
if(NOT PRM_SANITIZE)
  set_property(SOURCE ${vector_sources} PROPERTY COMPILE_OPTIONS -fmerge-all-constants)
endif()

if(PRM_HAS_CUDA)
  target_sources(prm_kernels PRIVATE
    cuda/backend.cu
    cuda/caller.cu
    cuda/check.cu
    cuda/classify.cu
    cuda/connectivity.cu
    cuda/diagnosis.cu
    cuda/executor.cu
    cuda/fill.cu
    cuda/matrices.cu
    cuda/min_plus.cu
    cuda/passages.cu
    cuda/poses.cu
    cuda/router.cu
    cuda/rows.cu
    cuda/weigher.cu)
  target_link_libraries(prm_kernels PUBLIC $<LINK_ONLY:CUDA::cudart_static>)
  find_path(PRM_NVTX_INCLUDE nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(PRM_NVTX_INCLUDE)
    target_include_directories(prm_kernels SYSTEM PRIVATE ${PRM_NVTX_INCLUDE})
    set_source_files_properties(base/profile.cpp PROPERTIES COMPILE_DEFINITIONS PRM_HAS_NVTX)
  endif()
else()
  target_sources(prm_kernels PRIVATE cuda/absent.cpp)
endif()

add_subdirectory(corners)
add_subdirectory(fleet)
add_subdirectory(lanes)
add_subdirectory(mission)
add_subdirectory(motion)
add_subdirectory(planning)
add_subdirectory(search)
add_subdirectory(tours)
add_subdirectory(trajectory)
add_subdirectory(vehicle)
