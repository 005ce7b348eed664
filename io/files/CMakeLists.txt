target_sources(prm_io PRIVATE checksum.cpp endings.cpp file_stretch.cpp output_file.cpp temporary_file.cpp)
target_link_libraries(prm_io PRIVATE prm_dep::xxhash)
