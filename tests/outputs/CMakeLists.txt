prm_add_test(outputs
  SOURCES export_test.cpp output_file_test.cpp roadmap_file_test.cpp samples.cpp
  LINK prm_io)

add_executable(export_v73 export_v73.cpp)
prm_configure(export_v73)
target_link_libraries(export_v73 PRIVATE prm_io)

# These read what `prm` wrote with other people's readers.
string(JOIN " " emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
foreach(name exports matlab picture released roadmap sources)
  add_test(NAME read_back.${name}
           COMMAND ${PRM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(read_back.${name} PROPERTIES LABELS outputs ENVIRONMENT
    "PRM=$<TARGET_FILE:prm>;PRM_EXPORT_V73=$<TARGET_FILE:export_v73>;PRM_EMULATOR=${emulator}")
endforeach()
