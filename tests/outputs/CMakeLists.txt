prm_add_test(outputs
  SOURCES export_test.cpp output_file_test.cpp roadmap_file_test.cpp samples.cpp
  LINK prm_io)

add_executable(export_v73 export_v73.cpp)
prm_configure(export_v73)
target_link_libraries(export_v73 PRIVATE prm_io)
