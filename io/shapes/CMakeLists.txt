target_sources(prm_io PRIVATE geojson.cpp gpx.cpp kml.cpp mavlink.cpp shapes.cpp stops.cpp xml.cpp)
target_link_libraries(prm_io PRIVATE prm_dep::pugixml)
