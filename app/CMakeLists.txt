add_subdirectory(pipeline)
add_subdirectory(api)
add_subdirectory(batch)
add_subdirectory(cli)

if(PRM_HAS_PYTHON)
  add_subdirectory(python)
endif()
