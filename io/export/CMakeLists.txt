target_sources(prm_io PRIVATE
  coverage.cpp
  csv.cpp
  export.cpp
  geojson.cpp
  graphml.cpp
  kml.cpp
  layout.cpp
  length_matrix.cpp
  lif.cpp
  mat.cpp
  mat_writer.cpp
  mission.cpp
  names.cpp
  plan.cpp
  ply.cpp
  rmf.cpp
  source.cpp
  waypoints.cpp)
target_link_libraries(prm_io PRIVATE nlohmann_json::nlohmann_json prm_dep::matio)
