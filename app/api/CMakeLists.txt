add_library(libprm SHARED
  boundary.cpp
  context.cpp
  gpu_memory.cpp
  map.cpp
  missions.cpp
  options.cpp
  roadmap.cpp
  route.cpp
  routes.cpp
  update.cpp)
add_library(prm::prm ALIAS libprm)
prm_configure(libprm)
target_include_directories(libprm INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(libprm PRIVATE prm_pipeline)

# It is never unloaded: HDF5 and CUDA keep pointers into it.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(libprm PRIVATE
  LINKER:--version-script=${exports} LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(libprm PROPERTIES
  OUTPUT_NAME prm EXPORT_NAME prm VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports})
