target_sources(prm_io PRIVATE dataset.cpp file.cpp handle.cpp object.cpp)
target_link_libraries(prm_io PUBLIC HDF5::HDF5)
