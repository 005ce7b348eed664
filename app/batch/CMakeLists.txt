prm_add_layer(prm_batch
  batch.cpp
  builders.cpp
  channel.cpp
  find_maps.cpp
  map_list.cpp
  messages.cpp
  read_ahead.cpp
  resume.cpp
  serve.cpp
  worker.cpp
  write_behind.cpp)
target_link_libraries(prm_batch PUBLIC prm_pipeline)
