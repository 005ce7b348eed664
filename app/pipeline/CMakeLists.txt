prm_add_layer(prm_pipeline
  attach.cpp
  build.cpp
  context.cpp
  delivery.cpp
  edges.cpp
  explain.cpp
  graph_files.cpp
  new_map.cpp
  node_checker.cpp
  nodes.cpp
  planners.cpp
  resources.cpp
  roadmap.cpp
  update.cpp
  vehicles.cpp
  verify.cpp)
target_link_libraries(prm_pipeline PUBLIC prm_config prm_kernels)
