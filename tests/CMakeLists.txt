find_package(GTest REQUIRED)
include(GoogleTest)
# The system's Python is the one that has the packaged modules.
find_program(PRM_PYTHON python3 HINTS /usr/bin)

prm_add_layer(prm_test_support support/reference.cpp support/scenes.cpp support/scratch.cpp)
target_link_libraries(prm_test_support PUBLIC prm_kernels GTest::gmock GTest::gtest)
target_compile_definitions(prm_test_support PRIVATE PRM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# prm_add_test(NAME SOURCES ... [LINK ...]) makes the program NAME_test.
function(prm_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_test ${arg_SOURCES})
  prm_configure(${name}_test)
  # Optimising test code costs more time than it saves.
  target_compile_options(${name}_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  target_link_libraries(${name}_test PRIVATE ${arg_LINK} prm_test_support GTest::gtest_main)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${name})
endfunction()

# prm_add_executable_tests(LABEL NAME...) runs each test_NAME.py of this folder against build/prm.
function(prm_add_executable_tests label)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  foreach(name IN LISTS ARGN)
    add_test(NAME ${label}.${name} COMMAND ${PRM_PYTHON} -B -m unittest --verbose test_${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${label}.${name} PROPERTIES LABELS ${label}
      ENVIRONMENT "PRM_EXECUTABLE=$<TARGET_FILE:prm>;PRM_EMULATOR=${emulator}")
  endforeach()
endfunction()

# prm_add_python_tests(LABEL NAME...) does the same in the environment of the Python package, which
# they can import, if that is built.
function(prm_add_python_tests label)
  if(NOT TARGET prm_python)
    return()
  endif()
  set(PRM_PYTHON ${PRM_PYTHON_ENV}/bin/python)
  prm_add_executable_tests(${label} ${ARGN})
  list(TRANSFORM ARGN PREPEND ${label}.)
  set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT
    PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)
endfunction()

foreach(folder api batch cli kernels manual maps missions outputs pipeline python random search survey trajectory)
  add_subdirectory(${folder})
endforeach()

if(PRM_BENCH)
  add_subdirectory(bench)
endif()

if(PRM_FUZZ)
  add_subdirectory(fuzz)
endif()
