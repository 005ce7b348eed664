prm_add_test(api SOURCES errors_test.cpp missions_test.cpp provenance_test.cpp roadmap_test.cpp
             route_style_test.cpp routes_test.cpp update_test.cpp vehicles_test.cpp zones_test.cpp
             LINK prm::prm prm_pipeline)
if(PRM_HAS_CUDA)
  target_sources(api_test PRIVATE gpu_memory_test.cu)
endif()

add_test(NAME Api.ExportsOnlyItsHeader COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh ${CMAKE_NM}
         $<TARGET_FILE:libprm> ${PROJECT_SOURCE_DIR}/app/api/include/prm.h)
set_tests_properties(Api.ExportsOnlyItsHeader PROPERTIES LABELS api)

# prm_add_example(NAME EXPECTED_OUTPUT INTERPRETER ARG...) is listed as disabled where the
# interpreter was not found.
function(prm_add_example name expected interpreter)
  add_test(NAME Examples.${name} COMMAND ${interpreter} ${ARGN})
  set_tests_properties(Examples.${name} PROPERTIES
    LABELS examples PASS_REGULAR_EXPRESSION "${expected}" FAIL_REGULAR_EXPRESSION "fatal|Exception|Sanitizer|Traceback"
    ENVIRONMENT "PRM_LIBRARY=$<TARGET_FILE:libprm>;PRM_EXECUTABLE=$<TARGET_FILE:prm>")
  if(NOT interpreter)
    set_tests_properties(Examples.${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

set(examples ${PROJECT_SOURCE_DIR}/docs/examples)
add_executable(plan_example ${examples}/plan.c)
prm_configure(plan_example)
target_compile_options(plan_example PRIVATE -std=c99 -Wall -Wextra -Wpedantic)
target_link_libraries(plan_example PRIVATE prm::prm)
prm_add_example(C "^10 10\n.*90 10\na route of 11[34]\\.. m" plan_example)

# An interpreter cannot load a library that is sanitized or made for another processor.
if(PRM_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_file(PRM_JNA jna.jar PATHS /usr/share/java)
find_program(PRM_JAVAC javac)
set(java java-NOTFOUND)
if(PRM_JNA AND PRM_JAVAC)
  set(java java)
endif()
prm_add_example(Java "3[0-9][0-9] nodes, [1-9][0-9]+ pairs collide" ${java} -cp ${PRM_JNA}
                ${examples}/Build.java ${PROJECT_SOURCE_DIR}/data/office.h5 java-roadmap.h5)

find_program(PRM_OCTAVE octave-cli)
prm_add_example(Octave "all passed" ${PRM_OCTAVE} --no-init-file --no-history
                --path ${PROJECT_SOURCE_DIR}/app/matlab ${CMAKE_CURRENT_SOURCE_DIR}/matlab_test.m)
