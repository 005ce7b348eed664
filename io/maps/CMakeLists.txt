target_sources(prm_io PRIVATE overrides.cpp write_map.cpp)
