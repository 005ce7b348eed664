# Somebody else's project. It finds an installed prm, or fetches it if PRM_GIT_URL is set.
cmake_minimum_required(VERSION 3.22)
project(consumer C)

if(PRM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(prm GIT_REPOSITORY ${PRM_GIT_URL} GIT_TAG ${PRM_GIT_TAG})
  FetchContent_MakeAvailable(prm)
else()
  find_package(prm 0.1 REQUIRED)
endif()

add_executable(plan ../../../docs/examples/plan.c)
target_link_libraries(plan PRIVATE prm::prm)

enable_testing()
add_test(NAME plan COMMAND plan)
set_tests_properties(plan PROPERTIES PASS_REGULAR_EXPRESSION "a route of 11[34]\\.. m")
