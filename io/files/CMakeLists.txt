target_sources(prm_io PRIVATE checksum.cpp)
target_link_libraries(prm_io PRIVATE prm_dep::xxhash)
