find_package(ompl QUIET)

add_executable(routes_bench routes.cpp)
prm_configure(routes_bench)
target_link_libraries(routes_bench PRIVATE prm_pipeline)
if(ompl_FOUND)
  target_sources(routes_bench PRIVATE routes_ompl.cpp)
  target_compile_definitions(routes_bench PRIVATE PRM_WITH_OMPL)
  target_include_directories(routes_bench SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
  # The rest of the list is what libompl links itself, and need not be installed for linking.
  list(GET OMPL_LIBRARIES 0 ompl_library)
  target_link_libraries(routes_bench PRIVATE ${ompl_library})
endif()
