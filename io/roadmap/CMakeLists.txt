target_sources(prm_io PRIVATE
  checked_file.cpp
  consistency.cpp
  format.cpp
  map_checksum.cpp
  packed_graph.cpp
  packed_grid.cpp
  packed_zones.cpp
  roadmap_reader.cpp
  roadmap_writer.cpp
  rules.cpp)
