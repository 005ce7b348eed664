# Each preset becomes a line {"name", "text"} of a table in the program.
file(GLOB presets CONFIGURE_DEPENDS ../presets/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
set(preset_rows "")
foreach(preset IN LISTS presets)
  get_filename_component(name ${preset} NAME_WE)
  file(READ ${preset} text)
  string(APPEND preset_rows "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT preset_files.inc CONTENT "@preset_rows@" @ONLY)

prm_add_layer(prm_config options.cpp settings.cpp suggest.cpp toml.cpp values.cpp)
# toml11 takes far longer to optimise than it ever runs.
set_source_files_properties(toml.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_include_directories(prm_config PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(prm_config PUBLIC prm_io PRIVATE prm_dep::toml11)
target_compile_definitions(prm_config PUBLIC PRM_VERSION="${PROJECT_VERSION}")
