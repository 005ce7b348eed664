target_sources(prm_io PRIVATE
  columns.cpp fields.cpp given_point.cpp points.cpp queries.cpp records.cpp table.cpp text_file.cpp
  yaml.cpp)
target_link_libraries(prm_io PRIVATE prm_dep::uchardet prm_dep::yaml-cpp)
