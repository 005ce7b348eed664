function(prm_read_files variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(texts "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    string(APPEND texts "${text}\n")
  endforeach()
  set(${variable} "${texts}" PARENT_SCOPE)
endfunction()

# The page, with all that it needs in place of its @names@, becomes a string in the program.
set(addons ${PRM_THREE}/examples/js)
prm_read_files(three ${PRM_THREE}/three.min.js ${addons}/controls/OrbitControls.js
               ${addons}/lines/LineSegmentsGeometry.js ${addons}/lines/LineMaterial.js
               ${addons}/lines/LineSegments2.js)
prm_read_files(three_licence ${PRM_THREE_LICENCE})
prm_read_files(style page/style.css)
prm_read_files(script page/dom.js page/stage.js page/solids.js page/lines.js page/waypoints.js
               page/profile.js page/fleet.js page/main.js)
prm_read_files(page page/page.html)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT scene_page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

target_sources(prm_io PRIVATE page.cpp profiles.cpp scene.cpp)
set_source_files_properties(page.cpp TARGET_DIRECTORY prm_io PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(prm_io PRIVATE nlohmann_json::nlohmann_json)
