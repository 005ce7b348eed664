target_sources(prm_io PRIVATE degrees.cpp geojson_zones.cpp parse_zones.cpp plan_fence.cpp zones.cpp)
