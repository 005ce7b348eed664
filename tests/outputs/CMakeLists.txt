prm_add_test(outputs
  SOURCES export_test.cpp output_file_test.cpp roadmap_file_test.cpp samples.cpp
  LINK prm_io)

add_executable(export_v73 export_v73.cpp)
prm_configure(export_v73)
target_link_libraries(export_v73 PRIVATE prm_io)

# These read what `prm` wrote with other people's readers.
string(JOIN " " emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
foreach(name exports layouts matlab picture released roadmap scene sources)
  add_test(NAME read_back.${name}
           COMMAND ${PRM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(read_back.${name} PROPERTIES LABELS outputs ENVIRONMENT
    "PRM=$<TARGET_FILE:prm>;PRM_EXPORT_V73=$<TARGET_FILE:export_v73>;PRM_EMULATOR=${emulator}")
endforeach()

# What a browser makes of a page depends on neither the sanitizers nor the processor.
if(NOT PRM_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  find_program(PRM_CHROMEDRIVER chromedriver)
  add_test(NAME read_back.browser COMMAND ${PRM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.py)
  set_tests_properties(read_back.browser PROPERTIES LABELS outputs
    ENVIRONMENT "PRM=$<TARGET_FILE:prm>;PRM_CHROMEDRIVER=${PRM_CHROMEDRIVER}")
  if(NOT PRM_CHROMEDRIVER)
    set_tests_properties(read_back.browser PROPERTIES DISABLED ON)
  endif()
endif()
