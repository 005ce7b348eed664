target_sources(prm_kernels PRIVATE
  carry_edges.cpp
  free_boxes.cpp
  grid_search.cpp
  nearby_vertices.cpp
  path_finder.cpp
  vertices.cpp
  visibility_graph.cpp)
