prm_add_layer(prm_pipeline
  build.cpp
  context.cpp
  delivery.cpp
  edges.cpp
  explain.cpp
  new_map.cpp
  nodes.cpp
  resources.cpp
  roadmap.cpp
  update.cpp
  verify.cpp)
target_link_libraries(prm_pipeline PUBLIC prm_config prm_kernels)
