find_package(ompl QUIET)

add_executable(prm_bench cpu_contenders.cpp main.cpp)
add_executable(routes_bench routes.cpp routes_bulk.cpp routes_lengths.cpp routes_shaping.cpp
  ../support/reference.cpp)
add_executable(vehicles_bench vehicles.cpp)
foreach(target prm_bench routes_bench vehicles_bench)
  prm_configure(${target})
  target_link_libraries(${target} PRIVATE prm_pipeline)
  if(ompl_FOUND)
    target_compile_definitions(${target} PRIVATE PRM_WITH_OMPL)
    target_include_directories(${target} SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
    # The rest of the list is what libompl links itself, and need not be installed for linking.
    list(GET OMPL_LIBRARIES 0 ompl_library)
    target_link_libraries(${target} PRIVATE ${ompl_library})
  endif()
endforeach()
target_link_libraries(prm_bench PRIVATE CLI11::CLI11)

if(ompl_FOUND)
  target_sources(prm_bench PRIVATE ompl_contender.cpp)
  target_sources(routes_bench PRIVATE routes_ompl.cpp)
  target_sources(vehicles_bench PRIVATE vehicles_ompl.cpp)
endif()

foreach(name robots updates)
  add_executable(${name}_bench ${name}.cpp)
  prm_configure(${name}_bench)
  target_link_libraries(${name}_bench PRIVATE prm_pipeline)
endforeach()

# What python_package.py compares with.
add_library(plan_loop MODULE plan_loop.c)
prm_configure(plan_loop)
target_link_libraries(plan_loop PRIVATE prm::prm)

# What whole_runs.py times.
add_custom_target(whole_runs)
add_dependencies(whole_runs prm_product)

if(PRM_HAS_CUDA)
  target_sources(prm_bench PRIVATE gpu_contenders.cu)
  target_compile_definitions(prm_bench PRIVATE PRM_WITH_CUDA)
  target_sources(vehicles_bench PRIVATE vehicles_gpu.cu)
  target_compile_definitions(vehicles_bench PRIVATE PRM_WITH_CUDA)
  add_executable(gpu_bench cpu_contenders.cpp gpu.cpp gpu_contenders.cu)
  prm_configure(gpu_bench)
  target_link_libraries(gpu_bench PRIVATE prm_pipeline)
  add_executable(cuda_context cuda_context.cu)
  prm_configure(cuda_context)
  add_dependencies(whole_runs cuda_context)
endif()
