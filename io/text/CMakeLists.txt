target_sources(prm_io PRIVATE
  boxes.cpp columns.cpp fields.cpp
  footprint.cpp given_point.cpp headings.cpp json.cpp points.cpp queries.cpp
  records.cpp rows.cpp table.cpp text_file.cpp titles.cpp units.cpp yaml.cpp)
target_link_libraries(prm_io PRIVATE prm_dep::uchardet prm_dep::yaml-cpp)
