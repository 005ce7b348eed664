target_sources(prm_io PRIVATE
  coverage.cpp
  csv.cpp
  export.cpp
  geojson.cpp
  graphml.cpp
  length_matrix.cpp
  mat.cpp
  mat_writer.cpp
  names.cpp
  ply.cpp
  source.cpp)
target_link_libraries(prm_io PRIVATE nlohmann_json::nlohmann_json prm_dep::matio)
