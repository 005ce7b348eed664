# The parsers again, instrumented, so that nothing else has to be built for the fuzzers.
get_target_property(sources prm_io SOURCES)
list(FILTER sources INCLUDE REGEX "/io/(hdf5|maps|text)/")
foreach(name cpu/host_resources cpu/thread_pool model/bit_grid model/geometry model/map
             model/sizes)
  list(APPEND sources ${PROJECT_SOURCE_DIR}/kernels/${name}.cpp)
endforeach()
get_target_property(libraries prm_io LINK_LIBRARIES)
list(FILTER libraries EXCLUDE REGEX "^(prm_kernels|::@.*)$")

prm_add_layer(prm_fuzzed ${sources} small_limits.cpp)
target_link_libraries(prm_fuzzed PUBLIC ${libraries} fmt::fmt Threads::Threads)
target_compile_definitions(prm_fuzzed PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(prm_fuzzed PUBLIC
  -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(prm_fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)

add_custom_target(fuzzers)
function(prm_add_fuzzer name source)
  add_executable(fuzz_${name} ${source})
  prm_configure(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE prm_fuzzed)
  target_compile_definitions(fuzz_${name} PRIVATE ${ARGN})
  add_dependencies(fuzzers fuzz_${name})
endfunction()

prm_add_fuzzer(image map_fuzzer.cpp PRM_RECOGNISES=is_image)
prm_add_fuzzer(matlab map_fuzzer.cpp PRM_RECOGNISES=is_matlab)
prm_add_fuzzer(movingai map_fuzzer.cpp PRM_RECOGNISES=is_movingai)
prm_add_fuzzer(npy map_fuzzer.cpp PRM_RECOGNISES=is_npy)
prm_add_fuzzer(octomap map_fuzzer.cpp PRM_RECOGNISES=is_octomap)
prm_add_fuzzer(ros map_fuzzer.cpp PRM_RECOGNISES=is_ros_yaml)
prm_add_fuzzer(points table_fuzzer.cpp PRM_KIND=kPoints)
prm_add_fuzzer(queries table_fuzzer.cpp PRM_KIND=kQueries)
