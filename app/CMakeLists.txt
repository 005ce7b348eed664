add_subdirectory(pipeline)
add_subdirectory(api)
add_subdirectory(batch)
add_subdirectory(cli)
