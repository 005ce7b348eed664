target_sources(prm_io PRIVATE
  canvas.cpp
  figure.cpp
  footprints.cpp
  picture.cpp
  png.cpp
  render.cpp
  shown_graph.cpp
  spread.cpp
  symbols.cpp
  top_view.cpp)
target_link_libraries(prm_io PRIVATE PNG::PNG prm_dep::agg)
# At -O1, GCC sees unset variables in AGG's headers that are never read.
set_source_files_properties(canvas.cpp TARGET_DIRECTORY prm_io PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

add_subdirectory(scene)
