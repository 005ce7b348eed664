target_sources(prm_io PRIVATE edge_table.cpp nav2_graph.cpp read_graph.cpp)
