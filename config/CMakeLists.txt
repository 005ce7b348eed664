prm_add_layer(prm_config settings.cpp)
target_link_libraries(prm_config PUBLIC prm_io)
