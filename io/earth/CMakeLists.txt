target_sources(prm_io PRIVATE georeference.cpp projection.cpp)
target_link_libraries(prm_io PRIVATE prm_dep::GeographicLib)
