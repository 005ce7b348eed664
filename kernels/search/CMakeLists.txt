target_sources(prm_kernels PRIVATE
  a_star.cpp
  cpu_weigher.cpp
  graph_search.cpp
  many_sources.cpp
  query_end.cpp
  route_index.cpp
  route_table.cpp
  search_graph.cpp
  search_memory.cpp)
