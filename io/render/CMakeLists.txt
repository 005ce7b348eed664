target_sources(prm_io PRIVATE
  canvas.cpp
  figure.cpp
  png.cpp
  readable_edges.cpp
  render.cpp
  symbols.cpp
  top_view.cpp)
target_link_libraries(prm_io PRIVATE PNG::PNG prm_dep::agg)
