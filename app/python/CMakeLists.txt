execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(prm_python NB_SUPPRESS_WARNINGS
  core/call.cpp
  core/exit.cpp
  core/gpu.cpp
  core/map.cpp
  core/module.cpp
  core/process.cpp
  core/roadmap.cpp
  core/routes.cpp)
prm_configure(prm_python)
target_link_libraries(prm_python PRIVATE prm_pipeline)
# Other modules in the process bring their own CUDA runtime, which must not meet ours.
target_link_options(prm_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${PROJECT_BINARY_DIR}/python/prm)
set_target_properties(prm_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS prm_python DESTINATION prm)
  install(TARGETS prm DESTINATION ${SKBUILD_SCRIPTS_DIR})
  return()
endif()

# With links to the sources beside the module, build/python can go on PYTHONPATH.
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS prm/*)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  if(NOT name STREQUAL __pycache__)
    file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
  endif()
endforeach()
