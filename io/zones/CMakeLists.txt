target_sources(prm_io PRIVATE geojson_zones.cpp zones.cpp)
