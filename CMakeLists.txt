cmake_minimum_required(VERSION 3.22)
if(SKBUILD AND NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(PRM_COMPILER NAMES c++ g++ clang++)
  if(NOT PRM_COMPILER)
    message(FATAL_ERROR "There is no C++ compiler. On Debian or Ubuntu: sudo apt-get install g++")
  endif()
endif()
project(prm VERSION 0.3.0 DESCRIPTION "Exact probabilistic roadmap planner" LANGUAGES C CXX)

option(PRM_CUDA "Build the CUDA back end where a CUDA compiler is found" ON)
option(PRM_ALL_GPUS "Compile for all common GPUs instead of this machine's" OFF)
option(PRM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PRM_BENCH "Build the benchmarks" OFF)
option(PRM_FUZZ "Build the fuzzers, which needs Clang" OFF)
option(PRM_UNITY "Compile each folder as one unit: quicker from nothing, slower after an edit" ON)
option(PRM_WERROR "Treat warnings as errors" OFF)
set(PRM_PYTHON_ENV "" CACHE PATH "A virtual environment with nanobind, to build the Python package for")
set(PRM_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize= takes them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(config/cmake/cuda.cmake)
include(config/cmake/dependencies.cmake)
include(config/cmake/targets.cmake)

add_subdirectory(kernels)
add_subdirectory(io)
add_subdirectory(config/settings)
add_subdirectory(app)

# What users need, without the tests.
add_custom_target(prm_product)
add_dependencies(prm_product libprm prm)

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(config/cmake/install.cmake)
endif()

if(PRM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
