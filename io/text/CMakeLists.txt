target_sources(prm_io PRIVATE
  columns.cpp fields.cpp points.cpp queries.cpp records.cpp table.cpp text_file.cpp)
