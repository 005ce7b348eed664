prm_add_layer(prm_pipeline
  build.cpp
  comparison.cpp
  context.cpp
  delivery.cpp
  nodes.cpp
  resources.cpp
  verify.cpp)
target_link_libraries(prm_pipeline PUBLIC prm_config prm_kernels)
