cmake_minimum_required(VERSION 3.22)
project(prm VERSION 0.1.0 DESCRIPTION "Exact probabilistic roadmap planner" LANGUAGES C CXX)

option(PRM_CUDA "Build the CUDA back end where a CUDA compiler is found" ON)
option(PRM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PRM_BENCH "Build the benchmarks" OFF)
option(PRM_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(config/cmake/cuda.cmake)
include(config/cmake/dependencies.cmake)
include(config/cmake/targets.cmake)

add_subdirectory(kernels)
add_subdirectory(io)
add_subdirectory(config)
add_subdirectory(app)

if(PRM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
